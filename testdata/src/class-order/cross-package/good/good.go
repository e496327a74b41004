// Package good shows the other package's balance lock taken before the voucher lock.
package good

import (
	"context"
	"fmt"

	"github.com/redis/rueidis/rueidislock"

	"example.com/fixtures/class-order/cross-package/good/billing"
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
	return r.billing.TopUp(ctx, user, cents, func(ctx context.Context) error {
		ctx, release, err := r.locker.WithContext(ctx, "voucher:"+code)
		if err != nil {
			return fmt.Errorf("lock voucher: %w", err)
		}
		defer release()
		return r.vouchers.Burn(ctx, code)
	})
}
