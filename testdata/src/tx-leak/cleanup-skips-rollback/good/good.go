// Package good shows a cleanup function in another package that always rolls back.
package good

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/fixtures/tx-leak/cleanup-skips-rollback/good/txutil"
)

type Events struct{ pool *pgxpool.Pool }

func (e *Events) Append(ctx context.Context, stream string, body []byte) error {
	tx, err := e.pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer txutil.Abandon(ctx, tx)
	if _, err := tx.Exec(ctx, "INSERT INTO events VALUES ($1, $2)", stream, body); err != nil {
		return fmt.Errorf("append: %w", err)
	}
	return tx.Commit(ctx)
}
