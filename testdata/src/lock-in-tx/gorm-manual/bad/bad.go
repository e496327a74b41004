// Package bad shows a runtime lock taken after gorm's Begin and kept past the commit.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
	"gorm.io/gorm"
)

func Pay(ctx context.Context, db *gorm.DB, locks *lockrt.Client, id string) error {
	tx := db.WithContext(ctx).Begin()
	defer tx.Rollback()
	return locks.Do(ctx, []string{"wallet:" + id}, func(ctx context.Context) error { // BUG: the transaction is already open // want `^wallet:\* locked while a transaction is open.*\(lock-in-tx\)$`
		if err := tx.Exec("UPDATE wallets SET n = 0 WHERE id = ?", id).Error; err != nil {
			return err
		}
		return tx.Commit().Error
	})
}
