// Package good shows a default pause that an option raises.
package good

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type settings struct{ every time.Duration }

type Option func(*settings)

func Every(d time.Duration) Option { return func(s *settings) { s.every = d } }

func acquire(ctx context.Context, m *redsync.Mutex, opts ...Option) error {
	s := settings{every: 25 * time.Millisecond}
	for _, o := range opts {
		o(&s)
	}
	for m.TryLockContext(ctx) != nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(s.every)
	}
	return nil
}

func Run(ctx context.Context, rs *redsync.Redsync, id string, fn func() error) error {
	m := rs.NewMutex("backup:" + id)
	if err := acquire(ctx, m, Every(3*time.Second)); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}
