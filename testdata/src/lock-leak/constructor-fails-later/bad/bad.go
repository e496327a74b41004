// Package bad shows a constructor that keeps its first lock when a later step fails.
package bad

import (
	"errors"
	"os"

	"github.com/go-zookeeper/zk"
)

type Session struct {
	lock *zk.Lock
	f    *os.File
}

func Open(c *zk.Conn, name string) (*Session, error) {
	s := &Session{lock: zk.NewLock(c, "/files/"+name, nil)}
	err := s.lock.Lock()
	if err != nil {
		return nil, err
	}
	if s.f, err = os.Open(name); err != nil {
		return nil, err // BUG: nobody can release it now // want `^returns an error with /files/\* held.*\(lock-leak\)$`
	}
	return s, nil
}

func (s *Session) Close() error { return errors.Join(s.f.Close(), s.lock.Unlock()) }
