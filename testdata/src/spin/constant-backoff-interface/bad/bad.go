// Package bad shows a back-off behind an interface whose one use is constant.
package bad

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type Backoff interface {
	Next(attempt int) time.Duration
}

type Constant time.Duration

func (c Constant) Next(int) time.Duration { return time.Duration(c) }

type Linear time.Duration

func (l Linear) Next(n int) time.Duration { return time.Duration(l) * time.Duration(n+1) }

func acquire(ctx context.Context, m *redsync.Mutex, b Backoff) error {
	for n := 0; m.TryLockContext(ctx) != nil; n++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(b.Next(n)) // want `^restore:\* is retried every 10ms.*\(spin\)$`
	}
	return nil
}

func Run(ctx context.Context, rs *redsync.Redsync, id string, fn func() error) error {
	m := rs.NewMutex("restore:" + id)
	if err := acquire(ctx, m, Constant(10*time.Millisecond)); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}
