// Package good shows SetArgs with NX and an ExpireAt, in go-redis v8.
package good

import (
	"context"
	"time"

	"github.com/go-redis/redis/v8"
)

var release = redis.NewScript(`if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) end return 0`)

func Run(ctx context.Context, rdb *redis.Client, id, token string, fn func() error) error {
	key := "lock:build:" + id
	err := rdb.SetArgs(ctx, key, token, redis.SetArgs{Mode: "NX", ExpireAt: time.Now().Add(time.Minute)}).Err()
	if err != nil {
		return err
	}
	defer release.Run(ctx, rdb, []string{key}, token)
	return fn()
}
