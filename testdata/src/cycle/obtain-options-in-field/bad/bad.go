// Package bad shows Obtain with retry options that a constructor stores.
package bad

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

type Locks struct {
	c    *redislock.Client
	opts *redislock.Options
}

func New(c *redislock.Client) *Locks {
	return &Locks{c: c, opts: &redislock.Options{RetryStrategy: redislock.ExponentialBackoff(time.Millisecond, time.Second)}}
}

func (l *Locks) do(ctx context.Context, key string, fn func() error) error {
	lock, err := l.c.Obtain(ctx, key, time.Minute, l.opts)
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	return fn()
}

func (l *Locks) Dock(ctx context.Context, ship, berth string, fn func() error) error {
	return l.do(ctx, "ship:"+ship, func() error {
		return l.do(ctx, "berth:"+berth, fn)
	})
}

func (l *Locks) Clear(ctx context.Context, ship, berth string, fn func() error) error {
	return l.do(ctx, "berth:"+berth, func() error {
		return l.do(ctx, "ship:"+ship, fn) // BUG: Dock does the reverse // want `^ship:\* locked while berth:\* is held.*\(cycle\)$`
	})
}
