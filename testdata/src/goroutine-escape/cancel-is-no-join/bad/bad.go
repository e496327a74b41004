// Package bad shows a writer that is cancelled but not waited for.
package bad

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"
)

func Run(ctx context.Context, rs *redsync.Redsync, rdb *redis.Client, id string, work func()) error {
	m := rs.NewMutex("scan:" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() { // BUG: may be in the middle of a write // want `^goroutine started under scan:\*.*\(goroutine-escape\)$`
		for ctx.Err() == nil {
			rdb.RPush(ctx, "results:"+id, time.Now())
		}
	}()
	work()
	return nil
}
