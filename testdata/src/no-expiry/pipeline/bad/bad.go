// Package bad shows SETNX and EXPIRE sent in a plain pipeline.
package bad

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

func Do(ctx context.Context, rdb *redis.Client, id, token string, fn func()) error {
	key := "lock:frame:" + id
	pipe := rdb.Pipeline()
	won := pipe.SetNX(ctx, key, token, 0) // BUG: the expiry is a second command // want `^lock:frame:\* is locked with no time to live.*\(no-expiry\)$`
	pipe.Expire(ctx, key, time.Minute)
	if _, err := pipe.Exec(ctx); err != nil || !won.Val() {
		return err
	}
	defer rdb.Eval(ctx, `if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) end`, []string{key}, token)
	fn()
	return nil
}
