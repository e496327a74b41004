// Package good shows a WithLock callback whose callee joins its goroutines.
package good

import (
	"context"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/goroutine-escape/callee-in-withlock/good/journal"
)

type Closer struct {
	rs     *redsync.Redsync
	poster *journal.Poster
}

func (c *Closer) WithLock(ctx context.Context, key string, fn func(context.Context) error) error {
	mu := c.rs.NewMutex(key)
	if err := mu.LockContext(ctx); err != nil {
		return err
	}
	defer mu.UnlockContext(ctx)
	return fn(ctx)
}

func (c *Closer) CloseDay(ctx context.Context, account string, amounts []int64) error {
	return c.WithLock(ctx, "balance:"+account, func(ctx context.Context) error {
		c.poster.PostAll(ctx, account, amounts)
		return nil
	})
}
