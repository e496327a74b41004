// Package bad shows keys made by strings.Join in a variadic helper.
package bad

import (
	"context"
	"strings"

	"github.com/go-redsync/redsync/v4"
)

func key(parts ...string) string { return "app:" + strings.Join(parts, ":") }

func Use(ctx context.Context, rs *redsync.Redsync, user, code string, apply func() error) error {
	a := rs.NewMutex(key("coupon", code))
	b := rs.NewMutex(key("balance", user))
	if err := a.LockContext(ctx); err != nil {
		return err
	}
	defer a.UnlockContext(ctx)
	if err := b.LockContext(ctx); err != nil { // BUG: funds after coupon // want `^app:balance:\* locked while app:coupon:\* is held.*\(class-order\)$`
		return err
	}
	defer b.UnlockContext(ctx)
	return apply()
}
