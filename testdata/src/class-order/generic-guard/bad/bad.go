// Package bad shows activity, then coupon, locked through a generic function with typed keys.
package bad

import (
	"context"
	"strconv"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type Key string

func ActivityKey(id int) Key { return Key("mall:activity:" + strconv.Itoa(id)) }

func CouponKey(id int) Key { return Key("mall:coupon:" + strconv.Itoa(id)) }

func guarded[T any](ctx context.Context, rs *redsync.Redsync, key Key, fn func() (T, error)) (T, error) {
	mu := rs.NewMutex(string(key), redsync.WithExpiry(20*time.Second))
	if err := mu.LockContext(ctx); err != nil {
		var zero T
		return zero, err
	}
	defer mu.UnlockContext(ctx)
	return fn()
}

type Issuer interface {
	Issue(ctx context.Context, activity, batch int) (string, error)
}

type Lottery struct {
	rs     *redsync.Redsync
	issuer Issuer
}

func (l *Lottery) Draw(ctx context.Context, activity, batch int) (string, error) {
	return guarded(ctx, l.rs, ActivityKey(activity), func() (string, error) {
		return guarded(ctx, l.rs, CouponKey(batch), func() (string, error) { // BUG: coupon taken while activity is held // want `^mall:coupon:\* locked while mall:activity:\* is held.*\(class-order\)$`
			return l.issuer.Issue(ctx, activity, batch)
		})
	})
}
