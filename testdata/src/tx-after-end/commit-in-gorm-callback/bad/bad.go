// Package bad shows a Commit inside a callback whose wrapper commits too.
package bad

import "gorm.io/gorm"

func Clear(db *gorm.DB) error {
	return db.Transaction(func(tx *gorm.DB) error { // want `^the transaction is used after it was committed.*\(tx-after-end\)$`
		if err := tx.Exec("DELETE FROM carts").Error; err != nil {
			return err
		}
		return tx.Commit().Error
	})
}
