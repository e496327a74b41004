// Package bad shows a lock taken and released inside a gorm Transaction callback.
package bad

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-redsync/redsync/v4"
	"gorm.io/gorm"
)

type Item struct {
	ID     int64
	OnHand int
}

type Inventory struct {
	db *gorm.DB
	rs *redsync.Redsync
}

func (s *Inventory) Deduct(ctx context.Context, id int64, n int) error {
	mu := s.rs.NewMutex(fmt.Sprintf("inventory:%d", id))
	return s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := mu.LockContext(ctx); err != nil {
			return err
		}
		defer mu.UnlockContext(ctx) // BUG: gorm commits only after the callback returns // want `^inventory:\*.*\(early-unlock\)$`
		var item Item
		if err := tx.First(&item, id).Error; err != nil {
			return err
		}
		if item.OnHand < n {
			return errors.New("sold out")
		}
		item.OnHand -= n
		return tx.Save(&item).Error
	})
}
