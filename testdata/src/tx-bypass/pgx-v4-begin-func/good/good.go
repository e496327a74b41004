// Package good shows a savepoint inside pgx v4's BeginFunc.
package good

import (
	"context"

	"github.com/jackc/pgx/v4"
	"github.com/jackc/pgx/v4/pgxpool"
)

func Move(ctx context.Context, pool *pgxpool.Pool) error {
	return pool.BeginFunc(ctx, func(tx pgx.Tx) error {
		return tx.BeginFunc(ctx, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, "DELETE FROM carts")
			return err
		})
	})
}
