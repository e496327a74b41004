// Package promo spends coupons.
package promo

import (
	"example.com/fixtures/class-order/two-packages-own-lockers/bad/lock"
	"example.com/fixtures/class-order/two-packages-own-lockers/bad/money"
)

type Service struct {
	locks lock.Locker
	money *money.Service
}

func New(l lock.Locker, m *money.Service) *Service { return &Service{lock.Prefixed(l, "coupon:"), m} }

func (s *Service) Redeem(id string) error {
	return s.locks.Do(id, func() error {
		return s.money.Credit(id) // BUG: funds after coupon // wired `^wallet:\* locked while coupon:\* is held.*\(class-order\)$`
	})
}
