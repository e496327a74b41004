// Package good shows locking decorators that wrap another value of their own interface.
package good

import "sync"

type Store interface{ Get(string) string }

type memory struct {
	mu sync.Mutex
	m  map[string]string
}

func (s *memory) Get(k string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.m[k]
}

type cached struct {
	mu   sync.Mutex
	m    map[string]string
	next Store
}

func (s *cached) Get(k string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.m[k]; !ok {
		s.m[k] = s.next.Get(k)
	}
	return s.m[k]
}

type counted struct {
	mu   sync.Mutex
	n    int
	next Store
}

func (s *counted) Get(k string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.n++
	return s.next.Get(k)
}

func Cached(next Store) Store { return &cached{next: next, m: map[string]string{}} }

func Counted(next Store) Store { return &counted{next: next} }

func New() Store { return Counted(Cached(&memory{})) }
