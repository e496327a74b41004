// Package good shows markers that let one replica run a job for each period, polled on a ticker.
package good

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

func Daily(ctx context.Context, rdb *redis.Client, job func()) {
	for now := range time.Tick(500 * time.Millisecond) {
		if !rdb.SetNX(ctx, "ran:"+now.Format(time.DateOnly), 1, 48*time.Hour).Val() {
			continue
		}
		job()
	}
}

func Dedup(ctx context.Context, rdb *redis.Client, next func() (string, bool), handle func(string) error) {
	for {
		id, ok := next()
		if !ok {
			return
		}
		if fresh, _ := rdb.SetNX(ctx, "seen:"+id, 1, 0).Result(); !fresh {
			continue
		}
		if err := handle(id); err != nil {
			rdb.Del(ctx, "seen:"+id)
		}
	}
}

func Counter(ctx context.Context, rdb *redis.Client, id string) int64 {
	rdb.SetNX(ctx, "hits:"+id, 0, 0)
	n := rdb.Incr(ctx, "hits:"+id).Val()
	if n > 100 {
		rdb.Del(ctx, "hits:"+id)
	}
	return n
}
