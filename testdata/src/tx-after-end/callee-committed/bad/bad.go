// Package bad shows a statement on a transaction that a callee has committed.
package bad

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type Payroll struct{ pool *pgxpool.Pool }

func seal(ctx context.Context, tx pgx.Tx, run int64) error {
	if _, err := tx.Exec(ctx, "UPDATE runs SET sealed = true WHERE id = $1", run); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

func (p *Payroll) Approve(ctx context.Context, run int64, by string) error {
	tx, err := p.pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	if err := seal(ctx, tx, run); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "INSERT INTO approvals VALUES ($1, $2)", run, by); err != nil { // BUG: seal has committed // want `^the transaction is used after it was committed.*\(tx-after-end\)$`
		return fmt.Errorf("record approval: %w", err)
	}
	return nil
}
