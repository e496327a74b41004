// Package good shows a repository built on the transaction.
package good

import (
	"context"

	"gorm.io/gorm"
)

type Users struct{ db *gorm.DB }

func NewUsers(db *gorm.DB) *Users { return &Users{db: db} }

func (u *Users) Ban(ctx context.Context, id string) error {
	return u.db.WithContext(ctx).Table("users").Where("id = ?", id).Update("banned", true).Error
}

type Service struct {
	db    *gorm.DB
	users *Users
}

func New(db *gorm.DB) *Service { return &Service{db: db, users: NewUsers(db)} }

func (s *Service) Ban(ctx context.Context, id string) error {
	return s.db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Exec("DELETE FROM posts WHERE author = ?", id).Error; err != nil {
			return err
		}
		return NewUsers(tx).Ban(ctx, id)
	})
}
