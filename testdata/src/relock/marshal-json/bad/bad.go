// Package bad shows a MarshalJSON method that locks, reached by json.Marshal under the lock.
package bad

import (
	"encoding/json"
	"sync"
)

type State struct {
	mu  sync.Mutex
	pid int
}

func (s *State) MarshalJSON() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return json.Marshal(s.pid)
}

func (s *State) Set(pid int) ([]byte, error) {
	s.mu.Lock()
	s.pid = pid
	defer s.mu.Unlock()
	return json.Marshal(s) // BUG: calls MarshalJSON // want `^s\.mu locked again while it is held.*\(relock\)$`
}
