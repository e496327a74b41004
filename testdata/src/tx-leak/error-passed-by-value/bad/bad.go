// Package bad shows a deferred helper that is given the error before it is set.
package bad

import "github.com/jmoiron/sqlx"

func undo(tx *sqlx.Tx, err error) {
	if err != nil {
		tx.Rollback()
	}
}

func Clear(db *sqlx.DB) (err error) {
	tx, err := db.Beginx()
	if err != nil {
		return err
	}
	defer undo(tx, err)
	if _, err = tx.Exec("DELETE FROM carts"); err != nil {
		return err // BUG: undo sees a nil error // want `^this path leaves the transaction.*\(tx-leak\)$`
	}
	return tx.Commit()
}
