// Package bad shows an entry returned locked from a table, whose locking getter the caller then uses.
package bad

import "sync"

type Entry struct {
	sync.RWMutex
	size int
}

func (e *Entry) Size() int {
	e.RLock()
	defer e.RUnlock()
	return e.size
}

type Table struct {
	mu  sync.Mutex
	all map[string]*Entry
}

func (t *Table) locked(name string) (*Entry, bool) {
	t.mu.Lock()
	e, ok := t.all[name]
	t.mu.Unlock()
	if ok {
		e.Lock()
	}
	return e, ok
}

func (t *Table) Grow(name string) {
	if e, ok := t.locked(name); ok {
		defer e.Unlock()
		e.size = 2 * e.Size() // BUG: e is locked // want `^bad\.Entry\.RWMutex locked again while it is held.*\(relock\)$`
	}
}
