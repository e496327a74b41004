// Package bad shows a pause taken through a helper that honours the context.
package bad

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
	for attempt := 1; m.TryLockContext(ctx) != nil; attempt++ { // want `^mail:\* is retried every 20ms.*\(spin\)$`
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	defer m.Unlock()
	return fn()
}
