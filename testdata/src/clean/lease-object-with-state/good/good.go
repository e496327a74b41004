// Package good shows a lease type that remembers whether it is held, and whose Release may be called
// twice.
package good

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/go-redsync/redsync/v4"
)

type Lease struct {
	m    *redsync.Mutex
	held atomic.Bool
	once sync.Once
}

func NewLease(rs *redsync.Redsync, key string) *Lease { return &Lease{m: rs.NewMutex(key)} }

func (l *Lease) Acquire(ctx context.Context) { l.held.Store(l.m.LockContext(ctx) == nil) }

func (l *Lease) Held() bool { return l.held.Load() }

func (l *Lease) Release() {
	if l.held.CompareAndSwap(true, false) {
		l.m.Unlock()
	}
}

func Run(ctx context.Context, rs *redsync.Redsync, db *sql.DB, id string) error {
	l := NewLease(rs, "job:"+id)
	l.Acquire(ctx)
	defer l.Release()
	if !l.Held() {
		return errors.New("busy")
	}
	_, err := db.Exec("DELETE FROM jobs WHERE id = ?", id)
	return err
}
