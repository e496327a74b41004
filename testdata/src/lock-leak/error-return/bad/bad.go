// Package bad shows an error return that skips the Unlock.
package bad

import (
	"fmt"
	"io"
	"sync"
)

type Link struct {
	mu     sync.Mutex
	w      io.Writer
	seq    uint32
	closed bool
}

func (l *Link) Send(payload []byte) error {
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return io.ErrClosedPipe
	}
	if _, err := fmt.Fprintf(l.w, "%d %x\n", l.seq, payload); err != nil {
		return fmt.Errorf("send frame: %w", err) // BUG: returns with l.mu held // want `^returns with l\.mu held.*\(lock-leak\)$`
	}
	l.seq++
	l.mu.Unlock()
	return nil
}
