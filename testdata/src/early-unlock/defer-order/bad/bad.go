// Package bad shows a deferred release that runs before a deferred commit.
package bad

import (
	"context"
	"time"

	"github.com/bsm/redislock"
	"github.com/jackc/pgx/v5/pgxpool"
)

type Coupons struct {
	pool  *pgxpool.Pool
	locks *redislock.Client
}

func (c *Coupons) Use(ctx context.Context, code string) (err error) {
	lock, err := c.locks.Obtain(ctx, "coupon:"+code, 10*time.Second, nil)
	if err != nil {
		return err
	}
	tx, err := c.pool.Begin(ctx)
	if err != nil {
		lock.Release(ctx)
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback(ctx)
			return
		}
		err = tx.Commit(ctx)
	}()
	defer lock.Release(ctx) // BUG: deferred last, so it runs before the commit // want `^coupon:\*.*\(early-unlock\)$`
	_, err = tx.Exec(ctx, "UPDATE coupons SET uses = uses + 1 WHERE code = $1", code)
	return err
}
