// Package bad shows the first lock kept when the second cannot be taken.
package bad

import (
	"context"
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

type Orders interface {
	Pay(ctx context.Context, user, item string) error
}

type Cashier struct {
	rs     *redsync.Redsync
	orders Orders
}

func (c *Cashier) Pay(ctx context.Context, user, item string) error {
	wallet, stock := c.rs.NewMutex("wallet:"+user), c.rs.NewMutex("stock:"+item)
	if err := wallet.LockContext(ctx); err != nil {
		return fmt.Errorf("lock wallet: %w", err)
	}
	if err := stock.LockContext(ctx); err != nil {
		return fmt.Errorf("lock stock: %w", err) // BUG: the wallet lock is kept // want `^returns with wallet:\* held.*\(lock-leak\)$`
	}
	defer wallet.UnlockContext(ctx)
	defer stock.UnlockContext(ctx)
	return c.orders.Pay(ctx, user, item)
}
