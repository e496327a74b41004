// Package bad shows the runtime's TryLock polled where Lock would wait.
package bad

import (
	"context"
	"errors"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Wait(ctx context.Context, locks *lockrt.Client, id string) (*lockrt.Lease, error) {
	for {
		lease, err := locks.TryLock(ctx, "import:"+id)
		if !errors.Is(err, lockrt.ErrTaken) {
			return lease, err
		}
		time.Sleep(10 * time.Millisecond) // BUG: a fixed short pause // want `^import:\* is retried every 10ms.*\(spin\)$`
	}
}
