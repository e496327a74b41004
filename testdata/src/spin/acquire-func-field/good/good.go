// Package good shows a retry loop whose constructor sets a pause of two seconds.
package good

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
		pause: 2 * time.Second,
	}
}

func (w *Waiter) Wait(ctx context.Context, id string) (*redislock.Lock, error) {
	for {
		l, err := w.try(ctx, "export:"+id)
		if !errors.Is(err, redislock.ErrNotObtained) {
			return l, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(w.pause):
		}
	}
}
