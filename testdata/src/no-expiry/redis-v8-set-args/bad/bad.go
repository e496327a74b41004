// Package bad shows SetArgs with NX and no time to live, in go-redis v8.
package bad

import (
	"context"

	"github.com/go-redis/redis/v8"
)

var release = redis.NewScript(`if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) end return 0`)

func Run(ctx context.Context, rdb *redis.Client, id, token string, fn func() error) error {
	key := "lock:build:" + id
	err := rdb.SetArgs(ctx, key, token, redis.SetArgs{Mode: "NX"}).Err() // BUG: never expires // want `^lock:build:\* is locked with no time to live.*\(no-expiry\)$`
	if err != nil {
		return err
	}
	defer release.Run(ctx, rdb, []string{key}, token)
	return fn()
}
