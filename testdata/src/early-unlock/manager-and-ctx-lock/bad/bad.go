// Package bad shows a lock kept in the context and released inside a transaction manager's callback.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
	"github.com/jmoiron/sqlx"
)

type lockKey struct{}

type txKey struct{}

func Lock(ctx context.Context, rs *redsync.Redsync, key string) (context.Context, error) {
	m := rs.NewMutex(key)
	if err := m.LockContext(ctx); err != nil {
		return nil, err
	}
	return context.WithValue(ctx, lockKey{}, m), nil
}

func Unlock(ctx context.Context) { ctx.Value(lockKey{}).(*redsync.Mutex).Unlock() }

func InTx(ctx context.Context, db *sqlx.DB, fn func(context.Context) error) (err error) {
	tx, err := db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() {
		if p := recover(); p != nil {
			tx.Rollback()
			panic(p)
		} else if err != nil {
			tx.Rollback()
		} else {
			err = tx.Commit()
		}
	}()
	return fn(context.WithValue(ctx, txKey{}, tx))
}

func Pay(ctx context.Context, rs *redsync.Redsync, db *sqlx.DB, id string) error {
	ctx, err := Lock(ctx, rs, "wallet:"+id)
	if err != nil {
		return err
	}
	return InTx(ctx, db, func(ctx context.Context) error {
		defer Unlock(ctx) // BUG: runs before InTx commits // want `^wallet:\*.*\(early-unlock\)$`
		_, err := sqlx.NamedExecContext(ctx, ctx.Value(txKey{}).(*sqlx.Tx), "UPDATE wallets SET n = 0 WHERE id = :id", map[string]any{"id": id})
		return err
	})
}
