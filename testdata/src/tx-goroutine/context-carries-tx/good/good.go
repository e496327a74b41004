// Package good shows a goroutine given a fresh context, which picks the pool.
package good

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type key struct{}

type Repo struct{ pool *pgxpool.Pool }

func (r *Repo) exec(ctx context.Context, q string) (err error) {
	if tx, ok := ctx.Value(key{}).(pgx.Tx); ok {
		_, err = tx.Exec(ctx, q)
		return err
	}
	_, err = r.pool.Exec(ctx, q)
	return err
}

func (r *Repo) Visit(ctx context.Context) error {
	return pgx.BeginFunc(ctx, r.pool, func(tx pgx.Tx) error {
		ctx := context.WithValue(ctx, key{}, tx)
		go r.exec(context.Background(), "UPDATE stats SET n = n + 1")
		return r.exec(ctx, "INSERT INTO visits DEFAULT VALUES")
	})
}
