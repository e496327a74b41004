// Package good shows a mutex that lets goroutines, or a wrapper's users, take turns on one
// transaction.
package good

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"
)

type SafeTx struct {
	mu sync.Mutex
	tx pgx.Tx
}

func (s *SafeTx) Exec(ctx context.Context, q string, args ...any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.tx.Exec(ctx, q, args...)
	return err
}

func Import(ctx context.Context, pool *pgxpool.Pool, rows []string) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		safe := &SafeTx{tx: tx}
		g, ctx := errgroup.WithContext(ctx)
		for _, row := range rows {
			g.Go(func() error { return safe.Exec(ctx, "INSERT INTO t VALUES ($1)", row) })
		}
		return g.Wait()
	})
}

func Twice(ctx context.Context, pool *pgxpool.Pool) error {
	tx, err := pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	safe := &SafeTx{tx: tx}
	if err := safe.Exec(ctx, "DELETE FROM t"); err != nil {
		return err
	}
	return tx.Commit(ctx)
}
