// Package bad shows a voucher lock held across a call into a package that locks a balance.
package bad

import (
	"context"
	"fmt"

	"github.com/redis/rueidis/rueidislock"

	"example.com/fixtures/class-order/cross-package/bad/billing"
)

type Vouchers interface {
	Burn(ctx context.Context, code string) error
}

type Redeemer struct {
	locker   rueidislock.Locker
	billing  *billing.Service
	vouchers Vouchers
}

func (r *Redeemer) Redeem(ctx context.Context, user, code string, cents int64) error {
	ctx, release, err := r.locker.WithContext(ctx, "voucher:"+code)
	if err != nil {
		return fmt.Errorf("lock voucher: %w", err)
	}
	defer release()
	return r.billing.TopUp(ctx, user, cents, func(ctx context.Context) error { // BUG: funds taken while coupon is held // want `^balance:\* locked while voucher:\* is held.*\(class-order\)$`
		return r.vouchers.Burn(ctx, code)
	})
}
