// Package good shows one SetNX wrapper used for a marker, a throttle and a cache fill, with deletes
// elsewhere.
package good

import (
	"context"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

type Cache struct{ rdb redis.Cmdable }

func (c Cache) Add(ctx context.Context, key string, v any, ttl time.Duration) bool {
	return c.rdb.SetNX(ctx, key, v, ttl).Val()
}

func (c Cache) Drop(ctx context.Context, key string) { c.rdb.Del(ctx, key) }

func Deliver(ctx context.Context, c Cache, id string, send func() error) (err error) {
	if !c.Add(ctx, "sent:"+id, 1, 0) {
		return nil
	}
	defer func() {
		if err != nil {
			c.Drop(ctx, "sent:"+id)
		}
	}()
	return send()
}

func SendCode(ctx context.Context, c Cache, phone string, send func() bool) bool {
	if !c.Add(ctx, "sms:"+phone, 1, time.Minute) {
		return false
	}
	if ok := send(); !ok {
		c.Drop(ctx, "sms:"+phone)
		return false
	}
	return true
}

func Fill(ctx context.Context, c Cache, id, body string) { c.Add(ctx, "page:"+id, body, 0) }

func Invalidate(ctx context.Context, c Cache, id string) { c.Drop(ctx, "page:"+id) }

func NewCode(ctx context.Context, c Cache, url string) string {
	for {
		code := strconv.FormatUint(rand.Uint64(), 36)
		if c.Add(ctx, "short:"+code, url, 0) {
			return code
		}
	}
}
