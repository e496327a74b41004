// Package good shows one MultiLock, and a local lock under it.
package good

import (
	"context"
	"sync"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Buy(ctx context.Context, locks *lockrt.Client, mu *sync.Mutex, id string, fn func() error) error {
	a, err := locks.MultiLock(ctx, "wallet:"+id, "stock:"+id)
	if err != nil {
		return err
	}
	defer a.Release(ctx)
	mu.Lock()
	defer mu.Unlock()
	return fn()
}
