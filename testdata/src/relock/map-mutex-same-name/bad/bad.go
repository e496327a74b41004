// Package bad shows a named lock taken again by a callee for the same name.
package bad

import (
	"errors"
	"os"
	"sync"
)

type Images struct{ locks sync.Map }

func (s *Images) lock(ref string) *sync.Mutex {
	v, _ := s.locks.LoadOrStore(ref, &sync.Mutex{})
	m := v.(*sync.Mutex)
	m.Lock()
	return m
}

func (s *Images) Delete(ref string) error {
	defer s.lock(ref).Unlock()
	return os.Remove(ref)
}

func (s *Images) Pull(ref string, data []byte) error {
	defer s.lock(ref).Unlock()
	if err := os.WriteFile(ref, data, 0o600); err != nil {
		return errors.Join(err, s.Delete(ref)) // BUG: the same name is held // want `^bad\.Images\.locks\[\] locked again while it is held.*\(relock\)$`
	}
	return nil
}
