// Package bad shows hand-made locks with hash-tag keys taken coupon first.
package bad

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

var releaseScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end
return 0`)

type Bundles interface {
	Claim(ctx context.Context, item, code string) error
}

type Service struct {
	rdb     redis.UniversalClient
	bundles Bundles
}

func (s *Service) acquire(ctx context.Context, key, token string) error {
	for attempt := range 8 {
		ok, err := s.rdb.SetNX(ctx, key, token, 10*time.Second).Result()
		if err != nil {
			return err
		}
		if ok {
			return nil
		}
		time.Sleep(10 * time.Millisecond << attempt)
	}
	return fmt.Errorf("%s is busy", key)
}

func (s *Service) release(ctx context.Context, key, token string) {
	releaseScript.Run(ctx, s.rdb, []string{key}, token)
}

func (s *Service) Claim(ctx context.Context, item, code string) error {
	token := rand.Text()
	stockKey, couponKey := "{stock}:"+item, "{coupon}:"+code
	if err := s.acquire(ctx, couponKey, token); err != nil {
		return err
	}
	defer s.release(ctx, couponKey, token)
	if err := s.acquire(ctx, stockKey, token); err != nil { // BUG: stock taken while coupon is held // want `^\{stock\}:\* locked while \{coupon\}:\* is held.*\(class-order\)$`
		return err
	}
	defer s.release(ctx, stockKey, token)
	return s.bundles.Claim(ctx, item, code)
}
