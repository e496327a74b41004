// Package good shows leaders that keep a lock across rounds, renew it and give it up at shutdown.
package good

import (
	"context"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

type Leader struct {
	c    *redislock.Client
	lock *redislock.Lock
}

func (l *Leader) round(ctx context.Context) bool {
	if l.lock != nil {
		if l.lock.Refresh(ctx, time.Minute, nil) == nil {
			return true
		}
		l.lock = nil
	}
	lock, err := l.c.Obtain(ctx, "leader", time.Minute, nil)
	if err != nil {
		return false
	}
	l.lock = lock
	return true
}

func (l *Leader) Run(ctx context.Context, work func()) {
	defer func() {
		if l.lock != nil {
			l.lock.Release(context.WithoutCancel(ctx))
		}
	}()
	t := time.NewTicker(10 * time.Second)
	defer t.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-t.C:
			if l.round(ctx) {
				work()
			}
		}
	}
}

func Flagged(ctx context.Context, m *redsync.Mutex, work func()) {
	leading := false
	for ctx.Err() == nil {
		if leading {
			leading, _ = m.Extend()
		} else {
			leading = m.TryLock() == nil
		}
		if leading {
			work()
		}
		time.Sleep(5 * time.Second)
	}
	if leading {
		m.Unlock()
	}
}

func Cron(ctx context.Context, c *redislock.Client, work func()) {
	for range time.Tick(time.Minute) {
		func() {
			l, err := c.Obtain(ctx, "cron", time.Minute, nil)
			if err != nil {
				return
			}
			defer l.Release(ctx)
			work()
		}()
	}
}

func Campaign(ctx context.Context, c *clientv3.Client, work func(context.Context)) {
	for ctx.Err() == nil {
		s, err := concurrency.NewSession(c)
		if err != nil {
			continue
		}
		if concurrency.NewMutex(s, "/leader").Lock(ctx) == nil {
			work(ctx)
		}
		s.Close()
	}
}
