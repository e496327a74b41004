// Package bad shows a mutex from a map, returned held, that one path forgets.
package bad

import (
	"os"
	"sync"
)

type Paths struct {
	mu    sync.Mutex
	locks map[string]*sync.Mutex
}

func (p *Paths) hold(path string) *sync.Mutex {
	p.mu.Lock()
	m := p.locks[path]
	if m == nil {
		m = new(sync.Mutex)
		p.locks[path] = m
	}
	p.mu.Unlock()
	m.Lock()
	return m
}

func (p *Paths) Remove(path string) error {
	m := p.hold(path)
	if err := os.Remove(path); err != nil {
		return err // BUG: the path stays locked // want `^returns with bad\.Paths\.locks\[\] held.*\(lock-leak\)$`
	}
	m.Unlock()
	return nil
}
