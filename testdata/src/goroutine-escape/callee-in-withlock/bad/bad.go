// Package bad shows a WithLock callback whose callee in another package starts a goroutine and
// returns.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/goroutine-escape/callee-in-withlock/bad/journal"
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
		c.poster.PostAll(ctx, account, amounts) // BUG: its goroutines outlive the lock // want `^goroutine started under balance:\*.*\(goroutine-escape\)$`
		return nil
	})
}
