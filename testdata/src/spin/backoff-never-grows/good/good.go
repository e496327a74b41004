// Package good shows a back-off that doubles up to a limit.
package good

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

func Obtain(ctx context.Context, c *redislock.Client, id string) (*redislock.Lock, error) {
	pause := 10 * time.Millisecond
	for ctx.Err() == nil {
		if l, err := c.Obtain(ctx, "sync:"+id, time.Minute, nil); err == nil {
			return l, nil
		}
		time.Sleep(pause)
		pause = min(2*pause, 500*time.Millisecond)
	}
	return nil, ctx.Err()
}
