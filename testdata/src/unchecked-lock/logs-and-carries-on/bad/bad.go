// Package bad shows a failed etcd acquire that is logged and then falls through.
package bad

import (
	"context"
	"log/slog"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

type Migrator interface {
	Up(ctx context.Context, schema string) error
}

type Runner struct {
	etcd     *clientv3.Client
	migrator Migrator
	log      *slog.Logger
}

func (r *Runner) Migrate(ctx context.Context, schema string) error {
	sess, err := concurrency.NewSession(r.etcd)
	if err != nil {
		return err
	}
	defer sess.Close()
	mu := concurrency.NewMutex(sess, "/locks/schema/"+schema)
	if err := mu.TryLock(ctx); err != nil { // BUG: the failure branch falls through // want `^locking /locks/schema/\* can fail.*\(unchecked-lock\)$`
		r.log.Warn("schema is locked", "schema", schema, "err", err)
	}
	defer mu.Unlock(ctx)
	return r.migrator.Up(ctx, schema)
}
