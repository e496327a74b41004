// Package good shows locks gathered in a field, a map or a list of closures and released together.
package good

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
)

type Group struct {
	c    *redislock.Client
	held map[string]*redislock.Lock
}

func (g *Group) Take(ctx context.Context, key string) error {
	l, err := g.c.Obtain(ctx, key, time.Minute, nil)
	if err != nil {
		return err
	}
	g.held[key] = l
	return nil
}

func (g *Group) Close() {
	for key, l := range g.held {
		l.Release(context.Background())
		delete(g.held, key)
	}
}

func InMap(ctx context.Context, c *redislock.Client, id string, fn func() error) error {
	g := &Group{c: c, held: map[string]*redislock.Lock{}}
	defer g.Close()
	if err := g.Take(ctx, "wallet:"+id); err != nil {
		return err
	}
	if err := g.Take(ctx, "stock:"+id); err != nil {
		return err
	}
	return fn()
}

func Closures(rs *redsync.Redsync, id string, fn func() error) error {
	var undo []func() (bool, error)
	defer func() {
		for i := len(undo) - 1; i >= 0; i-- {
			undo[i]()
		}
	}()
	for _, key := range []string{"wallet:" + id, "stock:" + id} {
		m := rs.NewMutex(key)
		if err := m.Lock(); err != nil {
			return err
		}
		undo = append(undo, m.Unlock)
	}
	return fn()
}

func Chained(rs *redsync.Redsync, ids []string, fn func() error) error {
	release := func() {}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		m := rs.NewMutex("stock:" + id)
		if err := m.Lock(); err != nil {
			release()
			return err
		}
		earlier := release
		release = func() { m.Unlock(); earlier() }
	}
	defer release()
	return fn()
}

func ByIndex(ms []*redsync.Mutex, fn func() error) error {
	sort.Slice(ms, func(i, j int) bool { return ms[i].Name() < ms[j].Name() })
	for i, m := range ms {
		if err := m.Lock(); err != nil {
			for _, m := range ms[:i] {
				m.Unlock()
			}
			return err
		}
	}
	err := fn()
	for _, m := range ms {
		m.Unlock()
	}
	return err
}

func nested(rs *redsync.Redsync, ids []string, fn func() error) error {
	if len(ids) == 0 {
		return fn()
	}
	m := rs.NewMutex("stock:" + ids[0])
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return nested(rs, ids[1:], fn)
}

func Recursive(rs *redsync.Redsync, ids []string, fn func() error) error {
	slices.Sort(ids)
	return nested(rs, ids, fn)
}
