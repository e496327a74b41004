// Package bad shows 500 tries with a fixed time.After pause, far above the cap of ten.
package bad

import (
	"context"
	"errors"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

const (
	maxTries = 500
	step     = 10 * time.Millisecond
)

type Rollout struct{ etcd *clientv3.Client }

func acquire(ctx context.Context, mu *concurrency.Mutex) error {
	for try := 1; try <= maxTries; try++ {
		err := mu.TryLock(ctx)
		if !errors.Is(err, concurrency.ErrLocked) {
			return err
		}
		select { // want `^/locks/rollout/\* is retried every 10ms.*\(spin\)$`
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(step): // BUG: short fixed pause
		}
	}
	return errors.New("another rollout is running")
}

func (r *Rollout) Promote(ctx context.Context, app, version string) error {
	sess, err := concurrency.NewSession(r.etcd)
	if err != nil {
		return err
	}
	defer sess.Close()
	mu := concurrency.NewMutex(sess, "/locks/rollout/"+app)
	if err := acquire(ctx, mu); err != nil {
		return err
	}
	defer mu.Unlock(ctx)
	_, err = r.etcd.Put(ctx, "/apps/"+app+"/version", version)
	return err
}
