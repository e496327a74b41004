// Package bad shows an earlier class locked by a goroutine that the holder waits for.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
	"golang.org/x/sync/errgroup"
)

func Redeem(ctx context.Context, rs *redsync.Redsync, id string, fn func() error) error {
	m := rs.NewMutex("coupon:" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error {
		m := rs.NewMutex("stock:" + id)
		if err := m.LockContext(ctx); err != nil { // BUG: stock after coupon // want `^stock:\* locked while coupon:\* is held.*\(class-order\)$`
			return err
		}
		defer m.Unlock()
		return fn()
	})
	return g.Wait()
}
