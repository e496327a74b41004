// Package good shows SetArgs with XX, which is no lock.
package good

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

func Run(ctx context.Context, rdb *redis.ClusterClient, id, token string, fn func() error) error {
	key := "lock:deploy:" + id
	res, err := rdb.SetArgs(ctx, key, token, redis.SetArgs{Mode: "xx", TTL: time.Minute}).Result()
	if err != nil || res != "OK" {
		return errors.New("busy")
	}
	defer rdb.Unlink(ctx, key)
	return fn()
}
