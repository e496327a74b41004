// Package bad shows a listener that reads back from the store which is calling it under lock.
package bad

import "sync"

type Listener interface{ Changed(name string) }

type Store struct {
	mu        sync.Mutex
	values    map[string]string
	listeners []Listener
}

func (s *Store) Subscribe(l Listener) { s.listeners = append(s.listeners, l) }

func (s *Store) Get(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.values[name]
}

func (s *Store) Set(name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values[name] = value
	for _, l := range s.listeners {
		l.Changed(name) // BUG: the mirror calls Get // want `^s\.mu locked again while it is held.*\(relock\)$`
	}
}

type Mirror struct {
	source *Store
	last   string
}

func NewMirror(source *Store) *Mirror {
	m := &Mirror{source: source}
	source.Subscribe(m)
	return m
}

func (m *Mirror) Changed(name string) { m.last = m.source.Get(name) }
