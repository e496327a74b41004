// Package good shows releases with a detached context, a fresh one with a timeout, and the runtime's.
package good

import (
	"context"
	"time"

	"github.com/bsm/redislock"
	lockrt "github.com/lockvet/lockvet/runtime"
	"go.etcd.io/etcd/client/v3/concurrency"
)

func Run(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	l, err := c.Obtain(ctx, "job:"+id, time.Minute, nil)
	if err != nil {
		return err
	}
	defer l.Release(context.WithoutCancel(ctx))
	return fn()
}

func Fresh(ctx context.Context, s *concurrency.Session, id string, fn func() error) error {
	m := concurrency.NewMutex(s, "/job/"+id)
	if err := m.Lock(ctx); err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		m.Unlock(ctx)
	}()
	return fn()
}

func Runtime(ctx context.Context, locks *lockrt.Client, id string, fn func() error) error {
	lease, err := locks.Lock(ctx, "job:"+id)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	return fn()
}
