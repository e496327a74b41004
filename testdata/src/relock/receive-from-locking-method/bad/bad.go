// Package bad shows a receive under a lock that the only sender takes first.
package bad

import "sync"

type Session struct {
	mu          sync.Mutex
	acks        chan int
	sent, acked int
}

func New() *Session { return &Session{acks: make(chan int)} }

func (s *Session) OnAck(n int) {
	s.mu.Lock()
	s.acked = n
	s.mu.Unlock()
	s.acks <- n
}

func (s *Session) Send() int {
	s.mu.Lock()
	s.sent++
	defer s.mu.Unlock()
	return <-s.acks // BUG: OnAck needs s.mu before it sends // want `^waits for s\.acks while s\.mu is held.*\(relock\)$`
}
