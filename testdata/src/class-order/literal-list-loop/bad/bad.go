// Package bad shows a loop over a literal list of keys that is out of class order.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

func Checkout(ctx context.Context, rs *redsync.Redsync, user, item, code string, apply func() error) error {
	keys := []string{"wallet:" + user, "coupon:" + code, "stock:" + item}
	for _, key := range keys {
		m := rs.NewMutex(key)
		if err := m.LockContext(ctx); err != nil { // BUG: stock after coupon // want `^stock:\* locked while coupon:\* is held.*\(class-order\)$`
			return err
		}
		defer m.UnlockContext(ctx)
	}
	return apply()
}
