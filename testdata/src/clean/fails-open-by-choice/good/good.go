// Package good shows branches that tell a store that is down from a lock that is taken.
package good

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
)

func Refresh(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	l, err := c.Obtain(ctx, "refresh:"+id, time.Minute, nil)
	switch {
	case errors.Is(err, redislock.ErrNotObtained):
		return nil
	case err != nil:
		slog.Warn("carrying on without the lock", "err", err)
	default:
		defer l.Release(ctx)
	}
	return fn()
}

func Rebuild(ctx context.Context, rs *redsync.Redsync, id string, fn func() error) error {
	m := rs.NewMutex("rebuild:" + id)
	if err := m.TryLockContext(ctx); err != nil {
		var taken *redsync.ErrTaken
		if errors.As(err, &taken) {
			return nil
		}
		slog.Warn("carrying on without the lock", "err", err)
	}
	defer m.Unlock()
	return fn()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func Migrate(ctx context.Context, c *redislock.Client, fn func() error) error {
	defer must(c.Obtain(ctx, "migrate", time.Minute, nil)).Release(ctx)
	return fn()
}

func NilChecked(ctx context.Context, c *redislock.Client, fn func() error) error {
	l, _ := c.Obtain(ctx, "compact", time.Minute, nil)
	if l == nil {
		return nil
	}
	defer l.Release(ctx)
	return fn()
}
