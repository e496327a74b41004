// Package good shows quick retries of work under a lock, of a release, and of a transaction.
package good

import (
	"context"
	"math"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

func Work(m *redsync.Mutex, fn func() error) error {
	if err := m.Lock(); err != nil {
		return err
	}
	defer func() {
		for range 50 {
			if ok, _ := m.Unlock(); ok {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
	for fn() != nil {
		if _, err := m.Extend(); err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

type Counter struct{ mu sync.Mutex }

func (c *Counter) TryThenWait(fn func()) {
	for i := 0; !c.mu.TryLock(); i++ {
		if i == 4 {
			c.mu.Lock()
			break
		}
		runtime.Gosched()
	}
	defer c.mu.Unlock()
	fn()
}

func Notified(ctx context.Context, rdb *redis.Client, m *redsync.Mutex) error {
	for m.TryLockContext(ctx) != nil {
		if err := rdb.BLPop(ctx, time.Minute, "freed").Err(); err != nil && err != redis.Nil {
			return err
		}
	}
	return nil
}

func Watched(ctx context.Context, c *clientv3.Client, m *concurrency.Mutex) error {
	events := c.Watch(ctx, "/locks/", clientv3.WithPrefix())
	for m.TryLock(ctx) != nil {
		if _, ok := <-events; !ok {
			return ctx.Err()
		}
	}
	return nil
}

func UntilExpiry(ctx context.Context, rdb *redis.Client, m *redsync.Mutex) error {
	for m.TryLockContext(ctx) != nil {
		left, err := rdb.PTTL(ctx, m.Name()).Result()
		if err != nil {
			return err
		}
		time.Sleep(left)
	}
	return nil
}

func Power(m *redsync.Mutex) error {
	start := time.Now()
	for n := 0.0; m.TryLock() != nil; n++ {
		if time.Since(start) > time.Minute {
			return os.ErrDeadlineExceeded
		}
		time.Sleep(time.Duration(math.Pow(2, n)) * time.Millisecond)
	}
	return nil
}

func Listed(m *redsync.Mutex) (err error) {
	for _, pause := range []time.Duration{0, time.Millisecond, time.Millisecond} {
		time.Sleep(pause)
		if err = m.TryLock(); err == nil {
			break
		}
	}
	return err
}

func Stopped(m *redsync.Mutex, stopped *atomic.Bool) bool {
	for !stopped.Load() {
		if m.TryLock() == nil {
			return true
		}
		time.Sleep(5 * time.Second)
	}
	return false
}

func Queue(rs *redsync.Redsync, pending []string, run func(string)) {
	for len(pending) > 0 {
		id := pending[0]
		pending = pending[1:]
		m := rs.NewMutex("task:" + id)
		if m.TryLock() != nil {
			continue
		}
		run(id)
		m.Unlock()
	}
}
