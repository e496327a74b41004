// Package bad shows a lease released before the commit, with no AfterCommit.
package bad

import (
	"context"
	"database/sql"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Pay(ctx context.Context, locks *lockrt.Client, db *sql.DB, id string) error {
	lease, err := locks.Lock(ctx, "wallet:"+id)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.Exec("UPDATE wallets SET n = n - 1 WHERE id = $1", id); err != nil {
		return err
	}
	lease.Release(ctx) // BUG: before the commit // want `^wallet:\*.*\(early-unlock\)$`
	return tx.Commit()
}
