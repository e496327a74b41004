// Package bad shows a no-rows return that leaves a pgx transaction open.
package bad

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type Queue struct{ pool *pgxpool.Pool }

func (q *Queue) Claim(ctx context.Context, worker string) (int64, error) {
	tx, err := q.pool.Begin(ctx)
	if err != nil {
		return 0, err
	}
	var id int64
	err = tx.QueryRow(ctx, "SELECT id FROM jobs WHERE worker IS NULL LIMIT 1 FOR UPDATE").Scan(&id)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, nil // BUG: neither committed nor rolled back // want `^this path leaves the transaction.*\(tx-leak\)$`
	}
	if err == nil {
		_, err = tx.Exec(ctx, "UPDATE jobs SET worker = $1 WHERE id = $2", worker, id)
	}
	if err != nil {
		tx.Rollback(ctx)
		return 0, err
	}
	return id, tx.Commit(ctx)
}
