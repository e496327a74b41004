// Package bad shows nested WithLock callbacks that take inventory, then wallet.
package bad

import (
	"context"
	"fmt"
	"time"

	"github.com/bsm/redislock"
)

type Sales interface {
	Record(ctx context.Context, buyer, item int64) error
}

type Shop struct {
	locks *redislock.Client
	sales Sales
}

func walletKey(id int64) string { return fmt.Sprintf("wallet:%d", id) }

func inventoryKey(id int64) string { return fmt.Sprintf("inventory:%d", id) }

func (s *Shop) WithLock(ctx context.Context, key string, fn func(context.Context) error) error {
	retry := redislock.ExponentialBackoff(10*time.Millisecond, time.Second)
	lock, err := s.locks.Obtain(ctx, key, 15*time.Second, &redislock.Options{RetryStrategy: retry})
	if err != nil {
		return fmt.Errorf("obtain lock: %w", err)
	}
	defer lock.Release(ctx)
	return fn(ctx)
}

func (s *Shop) Buy(ctx context.Context, buyer, item int64) error {
	return s.WithLock(ctx, inventoryKey(item), func(ctx context.Context) error {
		return s.WithLock(ctx, walletKey(buyer), func(ctx context.Context) error { // BUG: funds taken while stock is held // want `^wallet:\* locked while inventory:\* is held.*\(class-order\)$`
			return s.sales.Record(ctx, buyer, item)
		})
	})
}
