// Package bad shows a key added under a multi-lock.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Buy(ctx context.Context, locks *lockrt.Client, id string, fn func(context.Context) error) error {
	return locks.Do(ctx, []string{"wallet:" + id, "stock:" + id}, func(ctx context.Context) error {
		return locks.Do(ctx, []string{"coupon:" + id}, fn) // BUG: belongs in the outer call // want `^coupon:\* locked while stock:\* is held.*\(manual-multilock\)$`
	})
}
