// Package bad shows earlier locks kept when one in a loop fails.
package bad

import (
	"context"
	"slices"
	"time"

	"github.com/bsm/redislock"
)

func LockAll(ctx context.Context, c *redislock.Client, ids []string) (func(), error) {
	slices.Sort(ids)
	var held []*redislock.Lock
	release := func() {
		for _, l := range held {
			l.Release(ctx)
		}
	}
	for _, id := range ids {
		l, err := c.Obtain(ctx, "seat:"+id, time.Minute, nil)
		if err != nil {
			return nil, err // BUG: the earlier seats stay locked // want `^returns an error with seat:\* held.*\(lock-leak\)$`
		}
		held = append(held, l)
	}
	return release, nil
}
