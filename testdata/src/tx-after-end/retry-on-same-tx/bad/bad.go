// Package bad shows a retry loop that rolls back and tries again on the same transaction.
package bad

import "database/sql"

func Bump(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	for range 3 {
		if _, err = tx.Exec("UPDATE t SET n = n + 1"); err == nil { // BUG: rolled back in the last round // want `^the transaction is used after it was rolled back.*\(tx-after-end\)$`
			return tx.Commit()
		}
		tx.Rollback()
	}
	return err
}
