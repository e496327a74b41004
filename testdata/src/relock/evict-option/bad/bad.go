// Package bad shows an eviction callback, given as a functional option, that takes the owner's lock.
package bad

import (
	"sync"

	"example.com/fixtures/relock/evict-option/bad/lru"
)

type Sessions struct {
	mu      sync.Mutex
	evicted int
	cache   *lru.Cache[string]
}

func New() *Sessions {
	s := &Sessions{}
	s.cache = lru.New(lru.OnEvict(s.count))
	return s
}

func (s *Sessions) count(string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.evicted++
}

func (s *Sessions) Add(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cache.Add(id) // BUG: count locks s.mu // want `^s\.mu locked again while it is held.*\(relock\)$`
}
