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

type node struct {
	mu sync.Mutex
	id int
}

type (
	File struct{ node }
	Dir  struct{ node }
)

func lockBoth(a, b *node) {
	if a.id < b.id {
		a.mu.Lock()
		b.mu.Lock()
	} else {
		b.mu.Lock()
		a.mu.Lock()
	}
}

func Link(d *Dir, f *File) {
	lockBoth(&d.node, &f.node)
	d.mu.Unlock()
	f.mu.Unlock()
}

type Status struct{ Probe func() }

type Scanner struct {
	mu     sync.Mutex
	fresh  bool
	status Status
}

func (s *Scanner) Status(probe func() Status) Status {
	s.mu.Lock()
	if s.fresh {
		return s.status // want `\(lock-leak\)$`
	}
	s.status = probe()
	s.mu.Unlock()
	return s.status
}

type Batch struct{ store *Store }

func (s *Store) Begin() *Batch {
	s.write.Lock()
	return &Batch{s}
}

func (b *Batch) Commit() {
	if b.store == nil {
		return
	}
	b.store.write.Unlock()
	b.store = nil
}

func (s *Store) Import(next func(*Batch) *Batch) {
	batch := next(s.Begin())
	batch.Commit()
	s.Grow()
}

type scope struct{ mu sync.Mutex }

type (
	Service struct{ *scope }
	Stream  struct {
		*scope
		manager *Manager
	}
	Manager struct {
		mu       sync.Mutex
		services []*Service
	}
)

func (m *Manager) Collect() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.services {
		s.mu.Lock()
		s.mu.Unlock()
	}
}

func (s *Stream) Attach() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.manager.mu.Lock()
	s.manager.mu.Unlock()
}
