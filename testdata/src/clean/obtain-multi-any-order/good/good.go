// Package good shows keys given to ObtainMulti in any order.
package good

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

func Buy(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	l, err := c.ObtainMulti(ctx, []string{"coupon:" + id, "stock:" + id, "wallet:" + id}, time.Minute, nil)
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	return fn()
}

func Undo(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	l, err := c.ObtainMulti(ctx, []string{"wallet:" + id, "coupon:" + id}, time.Minute, nil)
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	return fn()
}
