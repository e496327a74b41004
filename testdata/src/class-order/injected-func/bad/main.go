// This program shows a locking function and a second service that only main puts together.
package main

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/bsm/redislock"
	"github.com/redis/go-redis/v9"

	"example.com/fixtures/class-order/injected-func/bad/pay"
	"example.com/fixtures/class-order/injected-func/bad/redeem"
)

func main() {
	locks := redislock.New(redis.NewClient(&redis.Options{}))
	with := func(ctx context.Context, key string, fn func() error) error {
		l, err := locks.Obtain(ctx, key, time.Minute, nil)
		if err != nil {
			return err
		}
		defer l.Release(ctx)
		return fn()
	}
	svc := redeem.Service{With: with, Payer: &pay.Service{With: with}}
	log.Print(svc.Redeem(context.Background(), os.Args[1], os.Args[2]))
}
