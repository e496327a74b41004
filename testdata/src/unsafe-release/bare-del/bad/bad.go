// Package bad shows a hand-made lock released by a bare DEL.
package bad

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/go-redis/v9"
)

type Sweeper interface {
	Sweep(ctx context.Context, bucket string) error
}

type Cleaner struct {
	rdb     *redis.Client
	sweeper Sweeper
}

func (c *Cleaner) Clean(ctx context.Context, bucket string) error {
	key, token := "lock:bucket:"+bucket, rand.Text()
	ok, err := c.rdb.SetNX(ctx, key, token, time.Minute).Result()
	if err != nil {
		return err
	}
	if !ok {
		return nil
	}
	defer c.rdb.Del(ctx, key) // BUG: may delete the next holder's lock // want `^lock:bucket:\*.*\(unsafe-release\)$`
	return c.sweeper.Sweep(ctx, bucket)
}
