// Package bad shows a whole operation retried while it reports a busy lock.
package bad

import (
	"context"
	"errors"
	"time"

	"github.com/bsm/redislock"
)

var errBusy = errors.New("busy")

func once(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	l, err := c.Obtain(ctx, "basket:"+id, time.Minute, nil)
	if err == redislock.ErrNotObtained {
		return errBusy
	}
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	return fn()
}

func Update(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	for {
		if err := once(ctx, c, id, fn); !errors.Is(err, errBusy) {
			return err
		}
		time.Sleep(5 * time.Millisecond) // BUG: a fixed short pause // want `^basket:\* is retried every 5ms.*\(spin\)$`
	}
}
