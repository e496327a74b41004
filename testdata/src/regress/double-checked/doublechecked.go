// Package doublechecked shows a mutex that is taken on first use only, far below another lock.
package doublechecked

import (
	"sync"
	"sync/atomic"
)

type Registry struct {
	mu      sync.Mutex
	schemas []*Schema
}

type Schema struct {
	mu     sync.Mutex
	loaded atomic.Bool
	names  []string
	fields int
}

func (s *Schema) isLoaded() bool { return s.loaded.Load() }

func (s *Schema) load() {
	if s.isLoaded() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isLoaded() {
		return
	}
	s.fields = len(s.names)
	s.loaded.Store(true)
}

func (s *Schema) Fits(r *Registry) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.names) > r.Len()
}

func (s *Schema) width() int {
	s.load()
	return s.fields
}

func sameWidth(a, b *Schema) bool { return a.width() == b.width() }

func Equal(a, b *Schema) bool { return a == b || sameWidth(a, b) }

func (r *Registry) Len() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.schemas)
}

// Add loads a schema before it locks, so that comparing takes no schema's lock.
func (r *Registry) Add(added *Schema) {
	added.load()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, known := range r.schemas {
		if Equal(known, added) {
			return
		}
	}
	r.schemas = append(r.schemas, added)
}
