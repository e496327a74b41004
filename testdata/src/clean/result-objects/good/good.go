// Package good shows acquires whose outcome travels in a struct, an enum, a custom error or a channel.
package good

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
	"github.com/go-zookeeper/zk"
)

type Result struct {
	Lock *redislock.Lock
	Err  error
}

func obtain(ctx context.Context, c *redislock.Client, key string) Result {
	l, err := c.Obtain(ctx, key, time.Minute, nil)
	return Result{l, err}
}

func Struct(ctx context.Context, c *redislock.Client, db *sql.DB, id string) error {
	r := obtain(ctx, c, "job:"+id)
	if r.Err != nil {
		return r.Err
	}
	defer r.Lock.Release(ctx)
	_, err := db.Exec("DELETE FROM jobs WHERE id = ?", id)
	return err
}

type Status int

const (
	Acquired Status = iota
	Busy
	Down
)

func try(m *redsync.Mutex) Status {
	switch err := m.TryLock(); {
	case err == nil:
		return Acquired
	case errors.Is(err, redsync.ErrFailed):
		return Busy
	}
	return Down
}

func Enum(rs *redsync.Redsync, db *sql.DB, id string) {
	m := rs.NewMutex("job:" + id)
	switch try(m) {
	case Busy, Down:
		return
	}
	defer m.Unlock()
	db.Exec("DELETE FROM jobs WHERE id = ?", id)
}

type Fault struct{ Code int }

func fault(err error) *Fault {
	if err == nil {
		return nil
	}
	return &Fault{Code: 409}
}

func Custom(rs *redsync.Redsync, db *sql.DB, id string) *Fault {
	m := rs.NewMutex("job:" + id)
	if f := fault(m.Lock()); f != nil {
		return f
	}
	defer m.Unlock()
	_, err := db.Exec("DELETE FROM jobs WHERE id = ?", id)
	return fault(err)
}

func Joined(ctx context.Context, rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("job:" + id)
	if err := cmp.Or(m.Lock()); err != nil {
		return err
	}
	defer m.Unlock()
	_, err := db.Exec("DELETE FROM jobs WHERE id = ?", id)
	return err
}

func Channel(ctx context.Context, c *zk.Conn, db *sql.DB, id string) error {
	l := zk.NewLock(c, "/job/"+id, nil)
	got := make(chan error, 1)
	go func() { got <- l.Lock() }()
	select {
	case err := <-got:
		if err != nil {
			return err
		}
	case <-ctx.Done():
		go func() {
			if <-got == nil {
				l.Unlock()
			}
		}()
		return ctx.Err()
	}
	defer l.Unlock()
	_, err := db.Exec("DELETE FROM jobs WHERE id = ?", id)
	return err
}
