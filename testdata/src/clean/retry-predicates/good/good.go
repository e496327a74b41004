// Package good shows retry helpers that go round only for an error which is not the lock's.
package good

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
)

var errConflict = errors.New("version conflict")

func once(m *redsync.Mutex, fn func() error) error {
	if m.TryLock() != nil {
		return errors.New("busy")
	}
	defer m.Unlock()
	return fn()
}

func Optimistic(m *redsync.Mutex, fn func() error) error {
	for {
		if err := once(m, fn); err != errConflict {
			return err
		}
	}
}

func Serve(l net.Listener, m *redsync.Mutex, fn func() error) {
	for {
		c, err := l.Accept()
		if err != nil {
			return
		}
		if once(m, fn) != nil {
			io.WriteString(c, "busy\n")
		}
		c.Close()
	}
}

func Triggered(kicks <-chan struct{}, mu *sync.Mutex, fn func()) {
	for range kicks {
		if mu.TryLock() {
			go func() {
				defer mu.Unlock()
				fn()
			}()
		}
	}
}

func Rows(ctx context.Context, rows *sql.Rows, c *redislock.Client) (*redislock.Lock, error) {
	var id string
	for rows.Next() {
		rows.Scan(&id)
		if l, err := c.Obtain(ctx, "task:"+id, time.Minute, nil); err == nil {
			return l, nil
		}
	}
	return nil, sql.ErrNoRows
}

type Slot struct{ mu sync.Mutex }

func Any(slots []Slot) *Slot {
	for {
		if s := &slots[rand.IntN(len(slots))]; s.mu.TryLock() {
			return s
		}
	}
}
