// Package till closes tills.
package till

import (
	"context"

	"gorm.io/gorm"
)

type Locks interface {
	Lock(context.Context, string) (func(context.Context) error, error)
}

type Units interface {
	Do(func(*gorm.DB) error) error
}

type Service struct {
	locks Locks
	units Units
}

func New(l Locks, u Units) *Service { return &Service{l, u} }

func (s *Service) Close(ctx context.Context, id string) error {
	return s.units.Do(func(tx *gorm.DB) error {
		release, err := s.locks.Lock(ctx, "till:"+id)
		if err != nil {
			return err
		}
		defer release(ctx) // BUG: before the commit // wired `^till:\*.*\(early-unlock\)$`
		return tx.Exec("UPDATE tills SET open = false WHERE id = ?", id).Error
	})
}
