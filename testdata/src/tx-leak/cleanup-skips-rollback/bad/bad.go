// Package bad shows a cleanup function in another package that skips the rollback once the context
// is cancelled.
package bad

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/fixtures/tx-leak/cleanup-skips-rollback/bad/txutil"
)

type Events struct{ pool *pgxpool.Pool }

func (e *Events) Append(ctx context.Context, stream string, body []byte) error {
	tx, err := e.pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer txutil.Abandon(ctx, tx) // BUG: Abandon does not always roll back
	if _, err := tx.Exec(ctx, "INSERT INTO events VALUES ($1, $2)", stream, body); err != nil {
		return fmt.Errorf("append: %w", err) // want `^this path leaves the transaction.*\(tx-leak\)$`
	}
	return tx.Commit(ctx)
}
