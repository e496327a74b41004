// Package bad shows a second Begin on the same pool, reached through a nested WithTx.
package bad

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type Projects struct{ pool *pgxpool.Pool }

func (p *Projects) WithTx(ctx context.Context, fn func(pgx.Tx) error) error {
	tx, err := p.pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

func (p *Projects) Archive(ctx context.Context, id int64) error {
	return p.WithTx(ctx, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "UPDATE projects SET archived = true WHERE id = $1", id); err != nil {
			return err
		}
		return p.DropHooks(ctx, id) // BUG: begins again on the same pool // want `^a second transaction begins on the pool while a transaction from it is open.*\(tx-bypass\)$`
	})
}

func (p *Projects) DropHooks(ctx context.Context, id int64) error {
	return p.WithTx(ctx, func(tx pgx.Tx) error { return dropHooks(ctx, tx, id) })
}

func dropHooks(ctx context.Context, tx pgx.Tx, id int64) error {
	_, err := tx.Exec(ctx, "DELETE FROM hooks WHERE project = $1", id)
	return err
}
