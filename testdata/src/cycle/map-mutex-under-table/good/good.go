// Package good shows a named lock awaited after the table's lock is released.
package good

import "sync"

type entry struct {
	mu   sync.Mutex
	refs int
}

type Names struct {
	mu  sync.Mutex
	all map[string]*entry
}

func (n *Names) acquire(name string) *entry {
	n.mu.Lock()
	e, ok := n.all[name]
	if !ok {
		e = &entry{}
		n.all[name] = e
	}
	e.refs++
	n.mu.Unlock()
	e.mu.Lock()
	return e
}

func (n *Names) Do(name string, fn func()) {
	e := n.acquire(name)
	defer e.mu.Unlock()
	fn()
	n.mu.Lock()
	defer n.mu.Unlock()
	if e.refs--; e.refs == 0 {
		delete(n.all, name)
	}
}
