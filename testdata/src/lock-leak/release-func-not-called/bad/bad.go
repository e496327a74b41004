// Package bad shows a deferred call that takes the lock and drops its release.
package bad

import "sync"

type Store struct {
	mu sync.Mutex
	n  int
}

func (s *Store) lock() func() {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Store) Get() int {
	defer s.lock()()
	return s.n
}

func (s *Store) Set(n int) {
	defer s.lock() // BUG: the second pair of brackets is missing // want `^s\.mu is locked here and never released.*\(lock-leak\)$`
	s.n = n
}
