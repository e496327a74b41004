// Package bad shows three keys under three, through the runtime.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func extras(ctx context.Context, locks *lockrt.Client, id string, fn func(context.Context) error) error {
	return locks.Do(ctx, []string{"coupon:" + id, "voucher:" + id, "campaign:" + id}, fn)
}

func Place(ctx context.Context, locks *lockrt.Client, id string, fn func(context.Context) error) error {
	lease, err := locks.MultiLock(ctx, "wallet:"+id, "points:"+id, "stock:"+id)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	return extras(lease.Context(), locks, id, fn) // want `^more than 5 keys are held at once.*\(too-many-keys\)$`
}
