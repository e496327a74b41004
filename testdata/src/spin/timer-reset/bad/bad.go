// Package bad shows an etcd try repeated on a timer that is reset to a constant.
package bad

import (
	"context"
	"errors"
	"time"

	"go.etcd.io/etcd/client/v3/concurrency"
)

func Acquire(ctx context.Context, m *concurrency.Mutex) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select { // want `^m is retried every 100ms.*\(spin\)$`
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
		}
		switch err := m.TryLock(ctx); {
		case err == nil:
			return nil
		case !errors.Is(err, concurrency.ErrLocked):
			return err
		}
		timer.Reset(100 * time.Millisecond)
	}
}
