// Package bad shows a named lock awaited under the table's lock, which its release needs.
package bad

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
	e.mu.Lock()
	n.mu.Unlock()
	return e
}

func (n *Names) Do(name string, fn func()) {
	e := n.acquire(name)
	defer e.mu.Unlock()
	fn()
	n.mu.Lock() // BUG: entry then table; acquire does the reverse // want `^bad\.Names\.mu locked while bad\.entry\.mu is held.*\(cycle\)$`
	defer n.mu.Unlock()
	if e.refs--; e.refs == 0 {
		delete(n.all, name)
	}
}
