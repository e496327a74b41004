// Package good shows workers that try a lock for each message or tick, and skip it when busy.
package good

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/bsm/redislock"
	"github.com/redis/go-redis/v9"
)

func Consume(ctx context.Context, c *redislock.Client, jobs <-chan string, run func(string)) {
	for id := range jobs {
		l, err := c.Obtain(ctx, "task:"+id, time.Minute, nil)
		if err != nil {
			continue
		}
		run(id)
		l.Release(ctx)
	}
}

type Conn struct{ mu sync.Mutex }

func Free(conns []*Conn) *Conn {
	for _, c := range conns {
		if c.mu.TryLock() {
			return c
		}
	}
	return nil
}

func Flusher(ctx context.Context, c *Conn, flush func()) {
	t := time.NewTicker(100 * time.Millisecond)
	defer t.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-t.C:
			if !c.mu.TryLock() {
				continue
			}
			flush()
			c.mu.Unlock()
		}
	}
}

func WorkerID(ctx context.Context, rdb *redis.Client, host string) int {
	for id := 0; ; id++ {
		if rdb.SetNX(ctx, "worker:"+strconv.Itoa(id), host, time.Hour).Val() {
			return id
		}
	}
}
