// Package bad shows callbacks passed in a struct of hooks across a package border.
package bad

import (
	"sync"

	"example.com/fixtures/cycle/hooks-struct/bad/watch"
)

type Scheduler struct {
	mu    sync.Mutex
	dirty bool
	nodes *watch.Cache
}

func New() *Scheduler {
	s := &Scheduler{}
	s.nodes = watch.New(watch.Hooks{OnAdd: s.added})
	return s
}

func (s *Scheduler) added(string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dirty = true
}

func (s *Scheduler) Join(name string) { s.nodes.Add(name) }

func (s *Scheduler) Plan() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dirty = false
	return s.nodes.Len() // BUG: scheduler then cache; Add does the reverse // want `^watch\.Cache\.mu locked while bad\.Scheduler\.mu is held.*\(cycle\)$`
}
