// Package bad shows a gorm Transaction callback that writes through the outer handle.
package bad

import (
	"context"

	"gorm.io/gorm"
)

type User struct {
	ID    int64
	Email string
}

type Preference struct {
	UserID int64
	Locale string
}

type Signup struct{ db *gorm.DB }

func (s *Signup) Register(ctx context.Context, email, locale string) error {
	return s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		user := User{Email: email}
		if err := tx.Create(&user).Error; err != nil {
			return err
		}
		pref := Preference{UserID: user.ID, Locale: locale}
		return s.db.WithContext(ctx).Create(&pref).Error // BUG: goes to the pool, not to tx // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
	})
}
