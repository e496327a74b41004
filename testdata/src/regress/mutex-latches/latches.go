// Package latches shows mutexes that one goroutine locks and another unlocks on purpose.
package latches

import (
	"context"
	"errors"
	"sync"
	"time"
)

type request struct{ done func(error) }

type Socket struct {
	mu      sync.RWMutex
	pending []*request
}

func (s *Socket) send(r *request) error {
	if len(s.pending) > 100 {
		return errors.New("too many requests")
	}
	s.pending = append(s.pending, r)
	return nil
}

func (s *Socket) Call() (err error) {
	var replied sync.Mutex
	replied.Lock()
	r := &request{done: func(failure error) {
		err = failure
		replied.Unlock()
	}}
	if err := s.send(r); err != nil {
		return err
	}
	replied.Lock()
	return err
}

func (s *Socket) await(ctx context.Context) error {
	if s.mu.TryRLock() {
		return nil
	}
	got, wanted := make(chan struct{}), make(chan bool, 1)
	go func() {
		s.mu.RLock()
		close(got)
		if !<-wanted {
			s.mu.RUnlock()
		}
	}()
	select {
	case <-got:
		wanted <- true
		return nil
	case <-ctx.Done():
		wanted <- false
		return ctx.Err()
	}
}

func (s *Socket) Pending(ctx context.Context) int {
	if s.await(ctx) != nil {
		return 0
	}
	defer s.mu.RUnlock()
	return len(s.pending)
}

func (s *Socket) Expire() {
	s.mu.Lock()
	fail := func() {
		s.pending = nil
		s.mu.Unlock()
	}
	time.AfterFunc(time.Second, func() {
		s.mu.Lock()
		fail()
	})
	s.mu.Unlock()
}

func safely(work func()) {
	defer func() { recover() }()
	work()
}

func (s *Socket) open() {
	s.mu.Lock()
	go safely(func() {
		defer s.mu.Unlock()
		s.pending = nil
	})
}

var sockets sync.Mutex

func (s *Socket) Reopen() {
	safely(func() {
		safely(func() {
			sockets.Lock()
			s.open()
			sockets.Unlock()
			sockets.Lock()
			sockets.Unlock()
		})
	})
}
