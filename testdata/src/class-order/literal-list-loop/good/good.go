// Package good shows a loop over a literal list of keys in class order.
package good

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

func Checkout(ctx context.Context, rs *redsync.Redsync, user, item, code string, apply func() error) error {
	keys := []string{"wallet:" + user, "stock:" + item, "coupon:" + code}
	for _, key := range keys {
		m := rs.NewMutex(key)
		if err := m.LockContext(ctx); err != nil {
			return err
		}
		defer m.UnlockContext(ctx)
	}
	return apply()
}
