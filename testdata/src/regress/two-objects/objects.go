// Package objects shows the locks of two objects of one type, and a guard that remembers having a lock.
package objects

import (
	"sync"
)

type Store struct {
	write, mapping sync.Mutex
	keep           func(*pause)
}

func (s *Store) Grow() {
	s.write.Lock()
	defer s.write.Unlock()
	s.mapping.Lock()
	defer s.mapping.Unlock()
}

func Copy(dst, src *Store) {
	src.mapping.Lock()
	defer src.mapping.Unlock()
	dst.write.Lock()
	defer dst.write.Unlock()
}

type pause struct {
	store  *Store
	paused bool
}

func (p *pause) begin() {
	if !p.paused {
		p.paused = true
		p.store.write.Lock()
	}
}

func (p *pause) end() {
	if p.paused {
		p.store.write.Unlock()
	}
}

func (s *Store) Move() {
	p := &pause{store: s}
	defer p.end()
	p.begin()
	s.keep(p)
	p.begin()
}
