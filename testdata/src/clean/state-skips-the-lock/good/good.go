// Package good shows callees whose locking branch the caller's state or argument rules out.
package good

import (
	"maps"
	"sync"
)

type Mode int

const (
	Unlocked Mode = iota
	Locked
)

type Options struct{ Held bool }

type Table struct {
	mu   sync.Mutex
	rows map[string]int
}

func (t *Table) get(k string, mode Mode) int {
	if mode == Unlocked {
		t.mu.Lock()
		defer t.mu.Unlock()
	}
	return t.rows[k]
}

func (t *Table) put(k string, v int, o Options) {
	if !o.Held {
		t.mu.Lock()
		defer t.mu.Unlock()
	}
	t.rows[k] = v
}

func (t *Table) Snapshot() map[string]int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.rows)
}

func (t *Table) size(rows map[string]int) int {
	if rows == nil {
		rows = t.Snapshot()
	}
	return len(rows)
}

func (t *Table) Bump(k string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.put(k, t.get(k, Locked)+1, Options{Held: true})
	return t.size(map[string]int{k: 1})
}
