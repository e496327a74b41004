// Package bad shows a failure branch that leaves only for one kind of error.
package bad

import (
	"context"
	"database/sql"
	"errors"

	"github.com/go-redsync/redsync/v4"
)

func Bill(ctx context.Context, rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("invoice:" + id)
	err := m.LockContext(ctx) // BUG: a taken lock falls through // want `^locking invoice:\* can fail.*\(unchecked-lock\)$`
	if errors.Is(err, context.Canceled) {
		return err
	}
	defer m.Unlock()
	_, err = db.Exec("UPDATE invoices SET billed = true WHERE id = ?", id)
	return err
}
