// Package good shows a batch loop that begins again after each commit.
package good

import "database/sql"

func Load(db *sql.DB, rows []string) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	for i, row := range rows {
		if _, err := tx.Exec("INSERT INTO t VALUES (?)", row); err != nil {
			tx.Rollback()
			return err
		}
		if i%100 == 99 {
			if err := tx.Commit(); err != nil {
				return err
			}
			if tx, err = db.Begin(); err != nil {
				return err
			}
		}
	}
	return tx.Commit()
}
