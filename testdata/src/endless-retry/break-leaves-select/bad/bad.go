// Package bad shows a break that leaves only the select.
package bad

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

func Wait(ctx context.Context, m *redsync.Mutex) error {
	for m.TryLock() != nil {
		select { // want `^m is retried with no cap.*\(endless-retry\)$`
		case <-ctx.Done():
			break
		case <-time.After(2 * time.Second):
		}
	}
	return nil
}
