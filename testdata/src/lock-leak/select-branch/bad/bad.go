// Package bad shows one select branch that returns with a read lock held.
package bad

import (
	"context"
	"errors"
	"sync"
)

type Mailbox struct {
	mu     sync.RWMutex
	closed bool
	ch     chan string
}

func (m *Mailbox) Post(ctx context.Context, msg string) error {
	m.mu.RLock()
	if m.closed {
		m.mu.RUnlock()
		return errors.New("mailbox closed")
	}
	select {
	case m.ch <- msg:
		m.mu.RUnlock()
		return nil
	case <-ctx.Done():
		return ctx.Err() // BUG: returns with the read lock held // want `^returns with m\.mu held.*\(lock-leak\)$`
	}
}

func (m *Mailbox) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.closed {
		m.closed = true
		close(m.ch)
	}
}
