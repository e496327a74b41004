// Package bad shows a retry loop around a function field, with a pause set by the constructor.
package bad

import (
	"context"
	"errors"
	"time"

	"github.com/bsm/redislock"
)

type Waiter struct {
	try   func(ctx context.Context, key string) (*redislock.Lock, error)
	pause time.Duration
}

func New(c *redislock.Client) *Waiter {
	return &Waiter{
		try: func(ctx context.Context, key string) (*redislock.Lock, error) {
			return c.Obtain(ctx, key, time.Minute, nil)
		},
		pause: 50 * time.Millisecond,
	}
}

func (w *Waiter) Wait(ctx context.Context, id string) (*redislock.Lock, error) {
	for {
		l, err := w.try(ctx, "export:"+id)
		if !errors.Is(err, redislock.ErrNotObtained) {
			return l, err
		}
		select { // BUG: a fixed short pause // want `^export:\* is retried every 50ms.*\(spin\)$`
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(w.pause):
		}
	}
}
