// Package bad shows a lock made by SetArgs with nx and released by UNLINK.
package bad

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

func Run(ctx context.Context, rdb *redis.ClusterClient, id, token string, fn func() error) error {
	key := "lock:deploy:" + id
	res, err := rdb.SetArgs(ctx, key, token, redis.SetArgs{Mode: "nx", TTL: time.Minute}).Result()
	if err != nil || res != "OK" {
		return errors.New("busy")
	}
	defer rdb.Unlink(ctx, key) // BUG: may delete another holder's lock // want `^lock:deploy:\*.*\(unsafe-release\)$`
	return fn()
}
