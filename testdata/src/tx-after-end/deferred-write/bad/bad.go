// Package bad shows a deferred write on a transaction that the return statement has committed.
package bad

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
)

func Clear(ctx context.Context, pool *pgxpool.Pool) error {
	tx, err := pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	defer tx.Exec(ctx, "INSERT INTO audit VALUES ('clear')") // BUG: runs after the commit // want `^the transaction is used after it was committed.*\(tx-after-end\)$`
	return tx.Commit(ctx)
}
