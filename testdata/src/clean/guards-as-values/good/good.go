// Package good shows guard objects with Release methods that are moved, deferred and released early.
package good

import (
	"os"
	"sync"
	"sync/atomic"
)

type Guard[T any] struct {
	mu *sync.Mutex
	V  *T
}

func (g *Guard[T]) Release() {
	if g.mu != nil {
		g.mu.Unlock()
		g.mu = nil
	}
}

type Cell[T any] struct {
	mu sync.Mutex
	v  T
}

func (c *Cell[T]) Lock() Guard[T] {
	c.mu.Lock()
	return Guard[T]{&c.mu, &c.v}
}

func Twice(c *Cell[int], slow func()) {
	g := c.Lock()
	defer g.Release()
	if *g.V == 0 {
		return
	}
	g.Release()
	slow()
	g = c.Lock()
	*g.V++
}

type DB struct {
	mu     sync.RWMutex
	closed bool
}

type Txn struct {
	db          *DB
	write, done bool
}

func (db *DB) Begin(write bool) (*Txn, error) {
	t := &Txn{db: db, write: write}
	if write {
		db.mu.Lock()
	} else {
		db.mu.RLock()
	}
	if db.closed {
		t.Close()
		return nil, os.ErrClosed
	}
	return t, nil
}

func (t *Txn) Close() {
	switch {
	case t.done:
	case t.write:
		t.db.mu.Unlock()
	default:
		t.db.mu.RUnlock()
	}
	t.done = true
}

func (db *DB) ReadThenWrite(fn func(*Txn)) error {
	r, err := db.Begin(false)
	if err != nil {
		return err
	}
	defer r.Close()
	fn(r)
	r.Close()
	w, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer w.Close()
	fn(w)
	return nil
}

type Reentrant struct {
	mu    sync.Mutex
	owner atomic.Int64
	depth int
}

func (r *Reentrant) Lock(id int64) {
	if r.owner.Load() == id {
		r.depth++
		return
	}
	r.mu.Lock()
	r.owner.Store(id)
	r.depth = 1
}

func (r *Reentrant) Unlock() {
	if r.depth--; r.depth == 0 {
		r.owner.Store(0)
		r.mu.Unlock()
	}
}

func Nested(r *Reentrant, id int64, fn func()) {
	r.Lock(id)
	defer r.Unlock()
	r.Lock(id)
	defer r.Unlock()
	fn()
}
