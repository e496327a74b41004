// Package bad shows locks embedded in anonymous structs, four calls apart.
package bad

import "sync"

type Store struct {
	mu struct {
		sync.RWMutex
		ranges map[int]*Range
	}
}

type Range struct {
	store *Store
	mu    struct {
		sync.Mutex
		bytes int
	}
}

func (r *Range) size() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.mu.bytes
}

func (s *Store) Remove(id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mu.ranges[id].size() == 0 {
		delete(s.mu.ranges, id)
	}
}

func (s *Store) count() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.mu.ranges)
}

func (s *Store) crowded() bool { return s.count() > 100 }

func (r *Range) limit() int {
	if r.store.crowded() {
		return 1 << 20
	}
	return 1 << 30
}

func (r *Range) fits(n int) bool { return n < r.limit() }

func (r *Range) Grow(n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fits(n) { // BUG: range then store; Remove does the reverse // want `^bad\.Store\.mu\.RWMutex locked while bad\.Range\.mu\.Mutex is held.*\(cycle\)$`
		r.mu.bytes += n
	}
}
