// Package bad shows a method that sleeps briefly and calls itself until it gets the lock.
package bad

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/rueidis/rueidislock"
)

const retryPause = 20 * time.Millisecond

type Counter interface {
	Bump(ctx context.Context, thread string) error
}

type Threads struct {
	locker  rueidislock.Locker
	counter Counter
}

func (t *Threads) Reply(ctx context.Context, thread string) error {
	held, release, err := t.locker.TryWithContext(ctx, "thread:"+thread)
	if errors.Is(err, rueidislock.ErrNotLocked) && ctx.Err() == nil {
		time.Sleep(retryPause)      // want `^thread:\* is retried every 20ms.*\(spin\)$`
		return t.Reply(ctx, thread) // BUG: retries by recursion with a short fixed pause
	}
	if err != nil {
		return fmt.Errorf("lock thread: %w", err)
	}
	defer release()
	return t.counter.Bump(held, thread)
}
