// Package bad shows a table of locks asked to release another key than it took.
package bad

import (
	"sync"

	"github.com/go-redsync/redsync/v4"
)

type Table struct {
	rs   *redsync.Redsync
	held sync.Map
}

func (t *Table) Lock(key string) error {
	m := t.rs.NewMutex(key)
	if err := m.Lock(); err != nil {
		return err
	}
	t.held.Store(key, m)
	return nil
}

func (t *Table) Unlock(key string) {
	if m, ok := t.held.LoadAndDelete(key); ok {
		m.(*redsync.Mutex).Unlock()
	}
}

func Buy(t *Table, id string, fn func() error) error {
	if err := t.Lock("wallet:" + id); err != nil {
		return err
	}
	defer t.Unlock("wallet:" + id)
	if err := t.Lock("stock:" + id); err != nil { // BUG: never released // want `^stock:\* is locked here and never released.*\(lock-leak\)$`
		return err
	}
	defer t.Unlock("wallet:" + id)
	return fn()
}
