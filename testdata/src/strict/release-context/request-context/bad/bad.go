// Package bad shows a release with the caller's context.
package bad

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

func Run(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	l, err := c.Obtain(ctx, "job:"+id, time.Minute, nil)
	if err != nil {
		return err
	}
	defer l.Release(ctx) // BUG: ctx may have ended // want `^job:\*.*\(release-context\)$`
	return fn()
}
