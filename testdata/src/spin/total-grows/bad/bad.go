// Package bad shows a fixed pause in a loop where only the time waited grows.
package bad

import (
	"context"
	"os"
	"time"

	"github.com/go-redsync/redsync/v4"
)

func Wait(ctx context.Context, m *redsync.Mutex) error {
	pause := 20 * time.Millisecond
	for waited := time.Duration(0); waited < time.Minute; waited += pause {
		if m.TryLockContext(ctx) == nil {
			return nil
		}
		time.Sleep(pause) // BUG: only the total grows // want `^m is retried every 20ms.*\(spin\)$`
	}
	return os.ErrDeadlineExceeded
}
