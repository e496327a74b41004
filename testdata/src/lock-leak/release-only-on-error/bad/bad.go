// Package bad shows a deferred release that runs only on failure.
package bad

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

func Charge(ctx context.Context, c *redislock.Client, id string, pay func() error) (err error) {
	l, err := c.Obtain(ctx, "payment:"+id, time.Minute, nil)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			l.Release(ctx)
		}
	}()
	return pay() // BUG: success keeps the lock // want `^returns with payment:\* held.*\(lock-leak\)$`
}
