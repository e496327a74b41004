// Package good shows a key of a multi-lock that is only re-entered.
package good

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Buy(ctx context.Context, locks *lockrt.Client, id string, fn func(context.Context) error) error {
	return locks.Do(ctx, []string{"wallet:" + id, "stock:" + id}, func(ctx context.Context) error {
		return locks.Do(ctx, []string{"stock:" + id}, fn)
	})
}
