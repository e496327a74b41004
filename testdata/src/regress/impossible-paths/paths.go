// Package paths shows paths that a type, an atomic word or a lock that was taken rules out.
package paths

import (
	"sync"
	"sync/atomic"
	"time"
)

type state int

const (
	idle state = iota
	busy
	gone
)

type Machine struct {
	mu sync.Mutex
	s  state
}

func (m *Machine) Step() {
	m.mu.Lock()
	switch m.s {
	case idle:
		m.mu.Unlock()
	case busy:
		m.mu.Unlock()
		time.Sleep(1)
	case gone:
		m.mu.Unlock()
	}
}

func (m *Machine) Partial() {
	m.mu.Lock()
	switch m.s {
	case idle:
		m.mu.Unlock()
	case busy:
		m.mu.Unlock()
	}
} // want `\(lock-leak\)$`

type Conn struct {
	mu   sync.Mutex
	open int32
}

func (c *Conn) Shut() {
	if !atomic.CompareAndSwapInt32(&c.open, 1, 0) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fail()
}

func (c *Conn) fail() { c.Shut() }

func (c *Conn) Early(quick bool) {
	c.mu.Lock()
	held := c
	defer func() {
		if held != nil {
			held.mu.Unlock()
		}
	}()
	if quick {
		return
	}
	held.mu.Unlock()
	held = nil
}
