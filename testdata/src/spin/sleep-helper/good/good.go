// Package good shows a helper's pause that grows with the attempt.
package good

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

func sleep(ctx context.Context, d time.Duration) error {
	t := time.NewTimer(d)
	defer t.Stop()
	select {
	case <-t.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func Do(ctx context.Context, rs *redsync.Redsync, id string, fn func() error) error {
	m := rs.NewMutex("mail:" + id)
	for attempt := 1; m.TryLockContext(ctx) != nil; attempt++ {
		if err := sleep(ctx, time.Duration(attempt)*20*time.Millisecond); err != nil {
			return err
		}
	}
	defer m.Unlock()
	return fn()
}
