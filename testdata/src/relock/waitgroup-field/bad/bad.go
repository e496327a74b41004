// Package bad shows a Close that waits under the lock for workers that deregister under it.
package bad

import (
	"io"
	"net"
	"sync"
)

type Server struct {
	mu    sync.Mutex
	wg    sync.WaitGroup
	conns map[net.Conn]bool
}

func (s *Server) Serve(c net.Conn) {
	s.wg.Add(1)
	go func() {
		defer s.wg.Done()
		defer s.drop(c)
		io.Copy(io.Discard, c)
	}()
}

func (s *Server) drop(c net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
}

func (s *Server) Close() {
	s.mu.Lock()
	for c := range s.conns {
		c.Close()
	}
	s.wg.Wait() // BUG: drop needs s.mu // want `^waits for s\.wg while s\.mu is held.*\(relock\)$`
	s.mu.Unlock()
}
