// Package bad shows a mutex unlocked by a goroutine and by its starter.
package bad

import (
	"bytes"
	"io"
	"log/slog"
	"sync"
)

type Spool struct {
	mu   sync.Mutex
	buf  bytes.Buffer
	sink io.Writer
}

func (s *Spool) DrainAsync() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.buf.Len() == 0 {
		return
	}
	go s.drainAndUnlock() // BUG: unlocks s.mu, as the deferred call does // want `^s\.mu.*\(goroutine-escape\)$`
}

func (s *Spool) drainAndUnlock() {
	defer s.mu.Unlock()
	if _, err := s.buf.WriteTo(s.sink); err != nil {
		slog.Error("drain spool", "err", err)
	}
}
