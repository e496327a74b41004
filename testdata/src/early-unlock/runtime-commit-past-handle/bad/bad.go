// Package bad shows a commit that goes past the AfterCommit handle, so that the release never takes
// effect.
package bad

import (
	"context"
	"database/sql"
	"errors"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Pay(ctx context.Context, locks *lockrt.Client, db *sql.DB, id string) error {
	lease, err := locks.Lock(ctx, "wallet:"+id)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	tx, err := db.BeginTx(lease.Context(), nil)
	if err != nil {
		return err
	}
	end, err := lockrt.SQL(db.BeginTx, nil).AfterCommit(ctx, lease, tx)
	if err != nil {
		return err
	}
	if _, err := tx.Exec("UPDATE wallets SET n = n - 1 WHERE id = $1", id); err != nil {
		return errors.Join(err, end.Rollback())
	}
	return tx.Commit() // BUG: the lease never hears of it // want `^the transaction is committed past the handle that ties wallet:\* to it.*\(early-unlock\)$`
}
