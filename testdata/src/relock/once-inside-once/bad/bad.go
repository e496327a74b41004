// Package bad shows a Once whose function reaches the same Once.
package bad

import (
	"io"
	"sync"
)

type Stream struct {
	once sync.Once
	w    io.WriteCloser
}

func (s *Stream) send(b []byte) {
	if _, err := s.w.Write(b); err != nil {
		s.Close()
	}
}

func (s *Stream) Close() {
	s.once.Do(func() {
		s.send([]byte("bye")) // BUG: calls Close on failure // want `^s\.once locked again while it is held.*\(relock\)$`
		s.w.Close()
	})
}
