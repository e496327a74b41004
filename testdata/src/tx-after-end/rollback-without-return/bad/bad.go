// Package bad shows a rollback that falls through to Commit.
package bad

import (
	"context"
	"database/sql"
	"log/slog"
)

type Devices struct {
	db  *sql.DB
	log *slog.Logger
}

func (d *Devices) Retire(ctx context.Context, serial string) error {
	tx, err := d.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, "DELETE FROM devices WHERE serial = $1", serial); err != nil {
		d.log.Error("retire device", "serial", serial, "err", err)
		tx.Rollback()
	}
	return tx.Commit() // BUG: may already be rolled back // want `^the transaction is used after it was rolled back.*\(tx-after-end\)$`
}
