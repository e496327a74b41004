// Package bad shows a loop that skips an item without ending its transaction.
package bad

import "gorm.io/gorm"

func Expire(db *gorm.DB, ids []int) {
	for _, id := range ids {
		tx := db.Begin()
		res := tx.Exec("DELETE FROM holds WHERE id = ?", id)
		if res.Error != nil {
			tx.Rollback()
			continue
		}
		if res.RowsAffected == 0 { // want `^this path leaves the transaction.*\(tx-leak\)$`
			continue
		}
		tx.Commit()
	}
}
