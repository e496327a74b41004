// Package bad shows a lock waited for after Begin, though released after Commit.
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

func (w *Wallets) Credit(ctx context.Context, id string, cents int64) error {
	tx, err := w.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	mu := w.rs.NewMutex("wallet:" + id)
	if err := mu.LockContext(ctx); err != nil { // BUG: waits with a transaction open // want `^wallet:\* locked while a transaction is open.*\(lock-in-tx\)$`
		return err
	}
	defer mu.UnlockContext(ctx)
	if _, err := tx.ExecContext(ctx, "UPDATE wallets SET cents = cents + $1 WHERE id = $2", cents, id); err != nil {
		return err
	}
	return tx.Commit()
}
