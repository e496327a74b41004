// Package bad shows a condition function polled by a helper in the style of wait.Poll.
package bad

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

func poll(ctx context.Context, every time.Duration, cond func(context.Context) (bool, error)) error {
	t := time.NewTicker(every)
	defer t.Stop()
	for {
		if ok, err := cond(ctx); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.C:
		}
	}
}

func Take(ctx context.Context, rdb *redis.Client, id, token string) error {
	return poll(ctx, 50*time.Millisecond, func(ctx context.Context) (bool, error) { // BUG: a fixed short pause // want `^lane:\* is retried every 50ms.*\(spin\)$`
		return rdb.SetNX(ctx, "lane:"+id, token, time.Minute).Result()
	})
}
