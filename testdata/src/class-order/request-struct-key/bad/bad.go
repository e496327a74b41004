// Package bad shows a key passed in a struct of lock parameters.
package bad

import (
	"cmp"
	"context"
	"time"

	"github.com/bsm/redislock"
)

type Request struct {
	Key  string
	TTL  time.Duration
	Then func(context.Context) error
}

func Do(ctx context.Context, c *redislock.Client, r *Request) error {
	l, err := c.Obtain(ctx, r.Key, cmp.Or(r.TTL, time.Minute), nil)
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	return r.Then(ctx)
}

func Pay(ctx context.Context, c *redislock.Client, id string, fn func(context.Context) error) error {
	return Do(ctx, c, &Request{Key: "voucher." + id, Then: func(ctx context.Context) error {
		return Do(ctx, c, &Request{Key: "asset." + id, Then: fn}) // BUG: asset after coupon // want `^asset\.\* locked while voucher\.\* is held.*\(class-order\)$`
	}})
}
