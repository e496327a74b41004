// Package bad shows six keys split between a KeySet's lists.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Quote(ctx context.Context, locks *lockrt.Client, id string, fn func(context.Context) error) error {
	lease, err := locks.LockSet(ctx, lockrt.KeySet{ // BUG: six keys // want `^6 keys in one multi-lock.*\(too-many-keys\)$`
		Read:  []string{"campaign:" + id, "rates:" + id, "tax:" + id},
		Write: []string{"wallet:" + id, "stock:" + id, "coupon:" + id},
	})
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	return fn(lease.Context())
}
