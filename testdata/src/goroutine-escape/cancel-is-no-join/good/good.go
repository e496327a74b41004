// Package good shows a writer that is cancelled and then waited for.
package good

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
	done := make(chan struct{})
	defer func() { <-done }()
	defer cancel()
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			rdb.RPush(ctx, "results:"+id, time.Now())
		}
	}()
	work()
	return nil
}
