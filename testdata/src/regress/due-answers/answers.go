// Package answers shows waits under a lock that the other side has provably got past.
package answers

import (
	"sync"
	"time"
)

type Server struct {
	mu     sync.Mutex
	wg     sync.WaitGroup
	closed bool
}

func (s *Server) Handle(f func()) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return
	}
	s.wg.Add(1)
	s.mu.Unlock()
	defer s.wg.Done()
	f()
}

func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.wg.Wait()
}

type Lazy struct {
	mu      sync.Mutex
	started bool
	ready   chan struct{}
}

func (l *Lazy) Start() {
	l.mu.Lock()
	l.started = true
	l.ready = make(chan struct{})
	l.mu.Unlock()
	time.Sleep(time.Second)
	close(l.ready)
}

func (l *Lazy) Get() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.started {
		<-l.ready
	}
}

type Executor struct {
	barrier sync.Mutex
	running sync.WaitGroup
}

func (e *Executor) enter() {
	e.barrier.Lock()
	defer e.barrier.Unlock()
	e.running.Add(1)
}

func (e *Executor) Run(task func()) {
	e.enter()
	defer e.running.Done()
	task()
}

func (e *Executor) Wait() {
	e.barrier.Lock()
	defer e.barrier.Unlock()
	e.running.Wait()
}
