// Package good shows objects that take a lock when opened and release it in Close, with cleanup on
// failure.
package good

import (
	"io"
	"os"
	"sync"

	"github.com/go-redsync/redsync/v4"
)

type Session struct {
	lock *redsync.Mutex
	f    *os.File
}

func (s *Session) Close() error {
	if s.f != nil {
		s.f.Close()
	}
	if s.lock == nil {
		return nil
	}
	_, err := s.lock.Unlock()
	return err
}

func Open(rs *redsync.Redsync, name string) (_ *Session, err error) {
	s := new(Session)
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	m := rs.NewMutex("file:" + name)
	if err := m.Lock(); err != nil {
		return nil, err
	}
	s.lock = m
	if s.f, err = os.Open(name); err != nil {
		return nil, err
	}
	return s, nil
}

func Disarmed(rs *redsync.Redsync, name string) (*Session, error) {
	m := rs.NewMutex("file:" + name)
	if err := m.Lock(); err != nil {
		return nil, err
	}
	undo := func() { m.Unlock() }
	defer func() { undo() }()
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	undo = func() {}
	return &Session{m, f}, nil
}

func Partial(rs *redsync.Redsync, name string) (func(), error) {
	m := rs.NewMutex("file:" + name)
	if err := m.Lock(); err != nil {
		return func() {}, err
	}
	_, err := os.Stat(name)
	return func() { m.Unlock() }, err
}

func UsePartial(rs *redsync.Redsync, name string) error {
	release, err := Partial(rs, name)
	defer release()
	if err != nil {
		return err
	}
	return os.Remove(name)
}

func closeQuietly(c io.Closer) {
	if c != nil {
		c.Close()
	}
}

func Use(rs *redsync.Redsync, names []string) error {
	for _, name := range names {
		s, err := Open(rs, name)
		if err != nil {
			return err
		}
		closeQuietly(s)
	}
	return nil
}

type Server struct{ stops []func() }

func (s *Server) Claim(rs *redsync.Redsync, name string, listen func() error) error {
	m := rs.NewMutex("port:" + name)
	if err := m.Lock(); err != nil {
		return err
	}
	s.stops = append(s.stops, func() { m.Unlock() })
	return listen()
}

func (s *Server) Stop() {
	for _, stop := range s.stops {
		stop()
	}
}

type Tester interface{ Cleanup(func()) }

var global sync.Mutex

func Exclusive(t Tester, skip bool) {
	global.Lock()
	if skip {
		global.Unlock()
		return
	}
	t.Cleanup(global.Unlock)
}
