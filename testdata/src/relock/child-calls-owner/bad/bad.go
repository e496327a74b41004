// Package bad shows a child that calls its owner through a back-pointer while the owner holds its
// lock.
package bad

import "sync"

type Server struct {
	mu    sync.Mutex
	conns map[*conn]bool
}

type conn struct{ srv *Server }

func (s *Server) Accept() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conns[&conn{srv: s}] = true
}

func (s *Server) forget(c *conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
}

func (c *conn) close() { c.srv.forget(c) }

func (s *Server) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.conns {
		c.close() // BUG: forget locks s.mu // want `^s\.mu locked again while it is held.*\(relock\)$`
	}
}
