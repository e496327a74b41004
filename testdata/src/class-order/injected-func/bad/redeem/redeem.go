// Package redeem spends coupons.
package redeem

import "context"

type Service struct {
	With  func(context.Context, string, func() error) error
	Payer interface {
		Charge(context.Context, string) error
	}
}

func (s *Service) Redeem(ctx context.Context, user, code string) error {
	return s.With(ctx, "coupon:"+code, func() error {
		return s.Payer.Charge(ctx, user) // BUG: funds after coupon // wired `^wallet:\* locked while coupon:\* is held.*\(class-order\)$`
	})
}
