// Package bad shows a release after a savepoint's commit but before the outer one.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

func Take(ctx context.Context, pool *pgxpool.Pool, rs *redsync.Redsync, id string) error {
	m := rs.NewMutex("stock:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	tx, err := pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	err = pgx.BeginFunc(ctx, tx, func(sp pgx.Tx) error {
		b := &pgx.Batch{}
		b.Queue("UPDATE stock SET n = n - 1 WHERE id = $1", id)
		return sp.SendBatch(ctx, b).Close()
	})
	if err != nil {
		return err
	}
	m.Unlock() // BUG: only the savepoint has ended // want `^stock:\*.*\(early-unlock\)$`
	return tx.Commit(ctx)
}
