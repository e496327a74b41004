// Package bad shows six keys in one multi-lock literal.
package bad

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

type Orders interface {
	Confirm(ctx context.Context, user, item, code string) error
}

type Checkout struct {
	locks  *redislock.Client
	orders Orders
}

func (c *Checkout) Confirm(ctx context.Context, user, item, code string) error {
	keys := []string{
		"wallet:" + user,
		"points:" + user,
		"stock:" + item,
		"coupon:" + code,
		"cart:" + user,
		"address:" + user,
	}
	lock, err := c.locks.ObtainMulti(ctx, keys, 10*time.Second, nil) // BUG: six keys // want `^6 keys in one multi-lock.*\(too-many-keys\)$`
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	return c.orders.Confirm(ctx, user, item, code)
}
