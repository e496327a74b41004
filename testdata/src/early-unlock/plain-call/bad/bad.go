// Package bad shows a lock released by a plain call just before Commit.
package bad

import (
	"context"
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

type Wallets struct {
	db *sql.DB
	rs *redsync.Redsync
}

func (w *Wallets) Debit(ctx context.Context, id string, cents int64) error {
	mu := w.rs.NewMutex("wallet:" + id)
	if err := mu.LockContext(ctx); err != nil {
		return err
	}
	tx, err := w.db.BeginTx(ctx, nil)
	if err != nil {
		mu.Unlock()
		return err
	}
	const q = "UPDATE wallets SET cents = cents - $1 WHERE id = $2"
	if _, err := tx.ExecContext(ctx, q, cents, id); err != nil {
		tx.Rollback()
		mu.Unlock()
		return err
	}
	mu.Unlock() // BUG: the next holder reads the old balance // want `^wallet:\*.*\(early-unlock\)$`
	return tx.Commit()
}
