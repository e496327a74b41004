// Package bad shows a query on the pool inside pgx v4's BeginFunc.
package bad

import (
	"context"

	"github.com/jackc/pgx/v4"
	"github.com/jackc/pgx/v4/pgxpool"
)

func Move(ctx context.Context, pool *pgxpool.Pool) error {
	return pool.BeginFunc(ctx, func(tx pgx.Tx) error {
		return pool.BeginTxFunc(ctx, pgx.TxOptions{}, func(tx pgx.Tx) error { // BUG: a second connection // want `^a second transaction begins on the pool while a transaction from it is open.*\(tx-bypass\)$`
			_, err := tx.Exec(ctx, "DELETE FROM carts")
			return err
		})
	})
}
