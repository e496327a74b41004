// Package bad shows two distributed locks taken one by one in the right order.
package bad

import (
	"context"
	"sync"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Buy(ctx context.Context, locks *lockrt.Client, mu *sync.Mutex, id string, fn func() error) error {
	a, err := locks.Lock(ctx, "wallet:"+id)
	if err != nil {
		return err
	}
	defer a.Release(ctx)
	b, err := locks.Lock(a.Context(), "stock:"+id) // BUG: one MultiLock belongs here // want `^stock:\* locked while wallet:\* is held.*\(manual-multilock\)$`
	if err != nil {
		return err
	}
	defer b.Release(ctx)
	mu.Lock()
	defer mu.Unlock()
	return fn()
}
