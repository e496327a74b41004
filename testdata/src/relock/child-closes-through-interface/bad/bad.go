// Package bad shows a session that unregisters itself through an interface while the hub closes it.
package bad

import (
	"io"
	"slices"
	"sync"
)

type registry interface{ remove(io.Closer) }

type session struct{ owner registry }

func (s *session) Close() error {
	s.owner.remove(s)
	return nil
}

type Hub struct {
	mu   sync.Mutex
	open []io.Closer
}

func (h *Hub) Open() io.Closer {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := &session{owner: h}
	h.open = append(h.open, s)
	return s
}

func (h *Hub) remove(c io.Closer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open = slices.DeleteFunc(h.open, func(o io.Closer) bool { return o == c })
}

func (h *Hub) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, c := range h.open {
		c.Close() // BUG: remove locks h.mu // want `^h\.mu locked again while it is held.*\(relock\)$`
	}
}
