// Package bad shows a batch loop that commits and goes on with the same transaction.
package bad

import "database/sql"

func Load(db *sql.DB, rows []string) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	for i, row := range rows {
		if _, err := tx.Exec("INSERT INTO t VALUES (?)", row); err != nil { // BUG: after the hundredth row // want `^the transaction is used after it was committed.*\(tx-after-end\)$`
			tx.Rollback()
			return err
		}
		if i%100 == 99 {
			if err := tx.Commit(); err != nil {
				return err
			}
		}
	}
	return tx.Commit()
}
