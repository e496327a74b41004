package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	lockrt "github.com/lockvet/lockvet/runtime"
)

// exampleClient returns a client of a Redis that lives in the process.
func exampleClient(opts ...lockrt.Option) (locks *lockrt.Client, stop func()) {
	server, err := miniredis.Run()
	if err != nil {
		log.Fatal(err)
	}
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr()})
	if locks, err = lockrt.New(rdb, opts...); err != nil {
		log.Fatal(err)
	}
	return locks, func() {
		if err := errors.Join(locks.Close(), rdb.Close()); err != nil {
			log.Print(err)
		}
		server.Close()
	}
}

func ExampleClient_MultiLock() {
	locks, stop := exampleClient()
	defer stop()
	ctx := context.Background()

	lease, err := locks.MultiLock(ctx, "coupon:SPRING", "stock:42", "wallet:7")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(lease.Keys().Write)
	fmt.Println(lease.Release(ctx))
	fmt.Println(context.Cause(lease.Context()))
	// Output:
	// [wallet:7 stock:42 coupon:SPRING]
	// <nil>
	// lockvet: lease already released
}

func ExampleClient_Do() {
	locks, stop := exampleClient()
	defer stop()

	err := locks.Do(context.Background(), []string{"stock:42"}, func(ctx context.Context) error {
		// The context carries ownership, so a callee can lock the same key.
		return locks.Do(ctx, []string{"stock:42"}, func(ctx context.Context) error {
			// A key of an earlier class is refused, since waiting for it could deadlock.
			//lockvet:ignore class-order the example shows the refusal
			return locks.Do(ctx, []string{"wallet:7"}, func(context.Context) error { return nil })
		})
	})
	fmt.Println(err)
	// Output:
	// lockvet: keys out of class order: "wallet:7" (funds) is wanted while "stock:42" (stock) is held; take both in one MultiLock, or take "wallet:7" first
}

func ExampleClient_TryLock() {
	locks, stop := exampleClient()
	defer stop()
	ctx := context.Background()

	err := locks.Do(ctx, []string{"report:daily"}, func(context.Context) error {
		// Without the lease's context, this is somebody else.
		_, err := locks.TryLock(ctx, "report:daily")
		return err
	})
	fmt.Println(errors.Is(err, lockrt.ErrTaken))
	// Output: true
}

func ExampleClient_LockSet() {
	locks, stop := exampleClient()
	defer stop()
	ctx := context.Background()

	for _, cart := range []string{"cart:1", "cart:2"} {
		lease, err := locks.LockSet(ctx, lockrt.KeySet{Read: []string{"prices"}, Write: []string{cart}})
		if err != nil {
			fmt.Println(err)
			return
		}
		defer func() { fmt.Println("released", cart, lease.Release(ctx)) }()
	}
	fmt.Println("two carts read the prices")
	// Output:
	// two carts read the prices
	// released cart:2 <nil>
	// released cart:1 <nil>
}

func ExampleClient_With() {
	locks, stop := exampleClient()
	defer stop()

	brief := locks.With(lockrt.WithFixedLease(time.Second))
	err := brief.Do(context.Background(), []string{"job"}, func(ctx context.Context) error {
		<-ctx.Done() // work that takes too long
		return nil
	})
	fmt.Println(err)
	// Output: lockvet: lease lost: it expired: keys ["job"]
}

func ExampleLease_Fence() {
	locks, stop := exampleClient()
	defer stop()

	var newest int64 // kept by the resource, which refuses a lower fence
	for range 2 {
		err := locks.Do(context.Background(), []string{"wallet:7"}, func(ctx context.Context) error {
			fence := lockrt.FromContext(ctx).Fence("wallet:7")
			fmt.Println(fence > newest)
			newest = fence
			return nil
		})
		if err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// true
	// true
}

func ExampleWithOrder() {
	locks, stop := exampleClient(lockrt.WithOrder(
		lockrt.Class{Name: "flight"},
		lockrt.Class{Name: "seat", Words: []string{"seat", "berth"}},
	))
	defer stop()

	err := locks.Do(context.Background(), []string{"audit", "berth:12", "flight:KL7"}, func(ctx context.Context) error {
		fmt.Println(lockrt.FromContext(ctx).Keys().Write)
		return nil
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: [flight:KL7 berth:12 audit]
}
