// This program shows a lock made from a cache interface that main binds to Redis.
package main

import (
	"context"
	"os"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/fixtures/unsafe-release/cache-interface/bad/jobs"
)

func main() {
	jobs.Runner{Cache: cache{redis.NewClient(&redis.Options{})}}.Run(context.Background(), os.Args[1], func() {})
}

type cache struct{ rdb *redis.Client }

func (c cache) Add(ctx context.Context, key, value string, ttl time.Duration) (bool, error) {
	return c.rdb.SetNX(ctx, key, value, ttl).Result()
}

func (c cache) Delete(ctx context.Context, keys ...string) error {
	return c.rdb.Del(ctx, keys...).Err()
}
