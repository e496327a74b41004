// Package good shows two values of one type in fixed roles, always locked in one order.
package good

import "sync"

type Buffer struct {
	mu   sync.Mutex
	data []byte
}

func (b *Buffer) Append(p []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.data = append(b.data, p...)
}

func (b *Buffer) drainTo(dst *Buffer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	dst.Append(b.data)
	b.data = nil
}

type Conn struct{ pending, sent *Buffer }

func NewConn() *Conn { return &Conn{new(Buffer), new(Buffer)} }

func (c *Conn) Flush() { c.pending.drainTo(c.sent) }

type Scope struct {
	mu    sync.RWMutex
	outer *Scope
	vars  map[string]int
}

func (s *Scope) Set(k string, v int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.vars[k] = v
}

func (s *Scope) Get(k string) int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if v, ok := s.vars[k]; ok || s.outer == nil {
		return v
	}
	return s.outer.Get(k)
}

var total Buffer

func (c *Conn) Report() { c.sent.drainTo(&total) }

func (b *Buffer) Snapshot() *Buffer {
	out := &Buffer{}
	b.drainTo(out)
	return out
}
