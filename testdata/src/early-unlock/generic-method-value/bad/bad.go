// Package bad shows a method value that locks and unlocks, run by a generic transaction wrapper.
package bad

import (
	"context"

	"github.com/go-zookeeper/zk"
	"github.com/jmoiron/sqlx"
)

func inTx[T any](ctx context.Context, db *sqlx.DB, fn func(context.Context, *sqlx.Tx) (T, error)) (T, error) {
	var zero T
	tx, err := db.BeginTxx(ctx, nil)
	if err != nil {
		return zero, err
	}
	defer tx.Rollback()
	v, err := fn(ctx, tx)
	if err != nil {
		return zero, err
	}
	return v, tx.Commit()
}

type Allocator struct {
	db     *sqlx.DB
	conn   *zk.Conn
	subnet string
}

func (a *Allocator) Next(ctx context.Context) (int, error) {
	return inTx(ctx, a.db, a.claim)
}

func (a *Allocator) claim(ctx context.Context, tx *sqlx.Tx) (int, error) {
	l := zk.NewLock(a.conn, "/locks/subnet/"+a.subnet, zk.WorldACL(zk.PermAll))
	if err := l.Lock(); err != nil {
		return 0, err
	}
	defer l.Unlock() // BUG: inTx commits after this runs // want `^/locks/subnet/\*.*\(early-unlock\)$`
	var taken int
	if err := tx.GetContext(ctx, &taken, "SELECT COUNT(*) FROM hosts WHERE subnet = $1", a.subnet); err != nil {
		return 0, err
	}
	_, err := tx.ExecContext(ctx, "INSERT INTO hosts VALUES ($1, $2)", a.subnet, taken+1)
	return taken + 1, err
}
