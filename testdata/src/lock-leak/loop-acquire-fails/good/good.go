// Package good shows a loop that releases what it has when one acquire fails.
package good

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
			release()
			return nil, err
		}
		held = append(held, l)
	}
	return release, nil
}
