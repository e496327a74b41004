// Package bad shows a set that read-locks another of its type while it is locked.
package bad

import (
	"maps"
	"sync"
)

type Set struct {
	mu sync.RWMutex
	m  map[string]bool
}

func (s *Set) Items() map[string]bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return maps.Clone(s.m)
}

func (s *Set) Merge(other *Set) {
	s.mu.Lock()
	defer s.mu.Unlock()
	items := other.Items() // BUG: a.Merge(b) against b.Merge(a) // want `^other\.mu locked while s\.mu is held.*\(same-class\)$`
	maps.Copy(s.m, items)
}
