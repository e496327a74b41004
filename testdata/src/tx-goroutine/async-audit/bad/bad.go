// Package bad shows a goroutine that writes to a transaction which its starter commits at once.
package bad

import (
	"context"
	"log/slog"

	"github.com/jmoiron/sqlx"
)

type Roles struct{ db *sqlx.DB }

func audit(ctx context.Context, tx *sqlx.Tx, user, what string) {
	if _, err := tx.ExecContext(ctx, "INSERT INTO audit VALUES ($1, $2)", user, what); err != nil {
		slog.Error("audit", "err", err)
	}
}

func (r *Roles) Grant(ctx context.Context, user, role string) error {
	tx, err := r.db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.ExecContext(ctx, "INSERT INTO grants VALUES ($1, $2)", user, role); err != nil {
		return err
	}
	go audit(ctx, tx, user, "granted "+role) // BUG: races with Commit // want `^goroutine uses a transaction.*\(tx-goroutine\)$`
	return tx.Commit()
}
