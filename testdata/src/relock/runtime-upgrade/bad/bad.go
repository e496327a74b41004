// Package bad shows a write lock asked for under a read lease of the same key.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Refresh(ctx context.Context, locks *lockrt.Client, id string, save func(context.Context) error) error {
	read, err := locks.RLock(ctx, "rates:"+id)
	if err != nil {
		return err
	}
	defer read.Release(ctx)
	write, err := locks.Lock(read.Context(), "rates:"+id) // BUG: always ErrUpgrade // want `^rates:\* locked while it is read-locked.*\(relock\)$`
	if err != nil {
		return err
	}
	defer write.Release(ctx)
	return save(write.Context())
}
