// Package bad shows a mutex that a constructor shares with a component.
package bad

import "sync"

type index struct {
	mu   *sync.RWMutex
	keys []string
}

func (x *index) add(k string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.keys = append(x.keys, k)
}

type DB struct {
	mu    sync.RWMutex
	index *index
	rows  map[string]string
}

func Open() *DB {
	db := &DB{rows: map[string]string{}}
	db.index = &index{mu: &db.mu}
	return db
}

func (db *DB) Put(k, v string) {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.rows[k] = v
	db.index.add(k) // BUG: the same mutex // want `^db\.mu locked again while it is held.*\(relock\)$`
}
