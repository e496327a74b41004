// Package promo knows its lock only as an interface.
package promo

import (
	"context"

	"example.com/fixtures/class-order/injected-locker/good/lock"
)

type Service struct{ locks lock.Locker }

func New(locks lock.Locker) *Service { return &Service{locks: locks} }

func (s *Service) Redeem(ctx context.Context, code, item string, apply func() error) error {
	if err := s.locks.Lock(ctx, "stock:"+item); err != nil {
		return err
	}
	defer s.locks.Unlock(ctx, "stock:"+item)
	if err := s.locks.Lock(ctx, "coupon:"+code); err != nil {
		return err
	}
	defer s.locks.Unlock(ctx, "coupon:"+code)
	return apply()
}
