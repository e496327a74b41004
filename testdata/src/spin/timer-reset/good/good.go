// Package good shows a timer that is reset to a pause with jitter.
package good

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"go.etcd.io/etcd/client/v3/concurrency"
)

func Acquire(ctx context.Context, m *concurrency.Mutex) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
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
		timer.Reset(100*time.Millisecond + rand.N(time.Second))
	}
}
