// Package bad shows a pgx transaction left to a cancelled context.
package bad

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

func Clear(ctx context.Context, db *pgxpool.Pool) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	tx, err := db.Begin(ctx)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "DELETE FROM carts"); err != nil {
		return err // BUG: pgx does not roll back on cancellation // want `^this path leaves the transaction.*\(tx-leak\)$`
	}
	return tx.Commit(ctx)
}
