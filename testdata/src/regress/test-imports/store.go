// Package store shows that an implementation which only tests import closes no cycle.
package store

import (
	"sync"

	"example.com/fixtures/regress/test-imports/hook"
)

type Store struct {
	mu   sync.Mutex
	Hook hook.Hook
}

func (s *Store) Save() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Hook.Saved()
}

func (s *Store) Rehook() {
	hook.Mu.Lock()
	defer hook.Mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
}
