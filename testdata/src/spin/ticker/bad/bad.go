// Package bad shows Obtain retried on a 100 ms ticker.
package bad

import (
	"context"
	"errors"
	"time"

	"github.com/bsm/redislock"
)

type Merger interface {
	Merge(ctx context.Context, cart string) error
}

type Carts struct {
	locks  *redislock.Client
	merger Merger
}

func (c *Carts) obtain(ctx context.Context, key string) (*redislock.Lock, error) {
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for {
		lock, err := c.locks.Obtain(ctx, key, 10*time.Second, nil)
		if !errors.Is(err, redislock.ErrNotObtained) {
			return lock, err
		}
		select { // want `^cart:\* is retried every 100ms.*\(spin\)$`
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-tick.C: // BUG: short fixed pause
		}
	}
}

func (c *Carts) Merge(ctx context.Context, cart string) error {
	lock, err := c.obtain(ctx, "cart:"+cart)
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	return c.merger.Merge(ctx, cart)
}
