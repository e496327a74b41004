// Only main knows that the service's locks are distributed.
package main

import (
	"context"
	"log"
	"os"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/class-order/injected-locker/bad/lock"
	"example.com/fixtures/class-order/injected-locker/bad/promo"
	"example.com/fixtures/class-order/injected-locker/bad/redlock"
)

func main() {
	var locks lock.Locker = lock.None{}
	if os.Getenv("CLUSTERED") != "" {
		locks = redlock.New(redsync.New(), "shop:lock:")
	}
	err := promo.New(locks).Redeem(context.Background(), os.Args[1], os.Args[2], func() error { return nil })
	if err != nil {
		log.Fatal(err)
	}
}
