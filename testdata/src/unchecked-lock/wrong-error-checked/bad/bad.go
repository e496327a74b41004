// Package bad shows a second acquire followed by a check of the first one's error.
package bad

import (
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

func Buy(rs *redsync.Redsync, db *sql.DB, id string) error {
	a, b := rs.NewMutex("wallet:"+id), rs.NewMutex("stock:"+id)
	err := a.Lock()
	if err != nil {
		return err
	}
	defer a.Unlock()
	if errB := b.Lock(); err != nil { // BUG: errB is meant // want `^locking stock:\* can fail.*\(unchecked-lock\)$`
		return errB
	}
	defer b.Unlock()
	_, err = db.Exec("DELETE FROM carts WHERE id = ?", id)
	return err
}
