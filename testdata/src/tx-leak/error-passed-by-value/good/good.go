// Package good shows a deferred helper that is given a pointer to the named error.
package good

import "github.com/jmoiron/sqlx"

func undo(tx *sqlx.Tx, err *error) {
	if *err != nil {
		tx.Rollback()
	}
}

func Clear(db *sqlx.DB) (err error) {
	tx, err := db.Beginx()
	if err != nil {
		return err
	}
	defer undo(tx, &err)
	if _, err = tx.Exec("DELETE FROM carts"); err != nil {
		return err
	}
	return tx.Commit()
}
