// Package bad shows a back-off variable that is declared inside the loop.
package bad

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

func Obtain(ctx context.Context, c *redislock.Client, id string) (*redislock.Lock, error) {
	for ctx.Err() == nil {
		pause := 10 * time.Millisecond
		if l, err := c.Obtain(ctx, "sync:"+id, time.Minute, nil); err == nil {
			return l, nil
		}
		time.Sleep(pause) // BUG: always 10ms // want `^sync:\* is retried every 10ms.*\(spin\)$`
		pause = min(2*pause, 500*time.Millisecond)
	}
	return nil, ctx.Err()
}
