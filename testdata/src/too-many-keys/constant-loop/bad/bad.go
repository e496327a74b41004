// Package bad shows eight keys held at once through a constant loop with deferred releases.
package bad

import (
	"context"
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

const partitions = 8

type Log interface {
	Trim(ctx context.Context, partition int) error
}

type Janitor struct {
	rs  *redsync.Redsync
	log Log
}

func (j *Janitor) TrimAll(ctx context.Context) error {
	for p := 0; p < partitions; p++ {
		mu := j.rs.NewMutex(fmt.Sprintf("partition:%d", p))
		if err := mu.LockContext(ctx); err != nil { // BUG: all eight are held until return // want `^more than 5 keys are held at once.*\(too-many-keys\)$`
			return err
		}
		defer mu.UnlockContext(ctx)
		if err := j.log.Trim(ctx, p); err != nil {
			return err
		}
	}
	return nil
}
