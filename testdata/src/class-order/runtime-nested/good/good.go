// Package good shows a nested runtime acquire of a later class.
package good

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Redeem(ctx context.Context, locks *lockrt.Client, id string, fn func(context.Context) error) error {
	return locks.Do(ctx, []string{"wallet:" + id, "coupon:" + id}, func(ctx context.Context) error {
		lease, err := locks.RLock(ctx, "campaign:"+id)
		if err != nil {
			return err
		}
		defer lease.Release(ctx)
		return fn(lease.Context())
	})
}
