// Package bad shows the pool passed as a querier while a transaction from it is open.
package bad

import (
	"context"
	"database/sql"
	"errors"
)

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func countAdmins(ctx context.Context, q querier, org int64) (n int, err error) {
	err = q.QueryRowContext(ctx, "SELECT COUNT(*) FROM admins WHERE org = $1", org).Scan(&n)
	return n, err
}

type Orgs struct{ db *sql.DB }

func (o *Orgs) Demote(ctx context.Context, org, user int64) error {
	tx, err := o.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.ExecContext(ctx, "DELETE FROM admins WHERE org = $1 AND member = $2", org, user); err != nil {
		return err
	}
	left, err := countAdmins(ctx, o.db, org) // BUG: reads from the pool and misses the delete // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
	if err != nil {
		return err
	}
	if left == 0 {
		return errors.New("the last admin cannot leave")
	}
	return tx.Commit()
}
