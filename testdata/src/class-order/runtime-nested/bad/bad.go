// Package bad shows an acquire under a runtime multi-lock that goes against the order.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Redeem(ctx context.Context, locks *lockrt.Client, id string, fn func(context.Context) error) error {
	return locks.Do(ctx, []string{"wallet:" + id, "coupon:" + id}, func(ctx context.Context) error {
		lease, err := locks.RLock(ctx, "stock:"+id) // BUG: stock after coupon // want `^stock:\* locked while coupon:\* is held.*\(class-order\)$`
		if err != nil {
			return err
		}
		defer lease.Release(ctx)
		return fn(lease.Context())
	})
}
