// Package bad shows a stock lock taken under a coupon lock in one function.
package bad

import (
	"context"
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

type Orders interface {
	Place(ctx context.Context, item, code string) error
}

type Checkout struct {
	rs     *redsync.Redsync
	orders Orders
}

func (c *Checkout) Submit(ctx context.Context, item, code string) error {
	couponMu := c.rs.NewMutex("lock:coupon:" + code)
	stockMu := c.rs.NewMutex("lock:stock:" + item)
	if err := couponMu.LockContext(ctx); err != nil {
		return fmt.Errorf("lock coupon: %w", err)
	}
	defer couponMu.UnlockContext(ctx)
	if err := stockMu.LockContext(ctx); err != nil { // BUG: stock taken while coupon is held // want `^lock:stock:\* locked while lock:coupon:\* is held.*\(class-order\)$`
		return fmt.Errorf("lock stock: %w", err)
	}
	defer stockMu.UnlockContext(ctx)
	return c.orders.Place(ctx, item, code)
}
