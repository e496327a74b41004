// Package bad shows go-deadlock's types, one behind an alias, taken in both orders.
package bad

import "github.com/sasha-s/go-deadlock"

type Mutex = deadlock.Mutex

type Node struct {
	deadlock.RWMutex
	free int
}

type App struct {
	mu   Mutex
	used int
}

func (a *App) Take(n *Node) {
	a.mu.Lock()
	defer a.mu.Unlock()
	n.Lock()
	defer n.Unlock()
	n.free, a.used = n.free-1, a.used+1
}

func (n *Node) Total(a *App) int {
	n.RLock()
	defer n.RUnlock()
	a.mu.Lock() // BUG: Take does the reverse // want `^bad\.App\.mu locked while bad\.Node\.RWMutex is held.*\(cycle\)$`
	defer a.mu.Unlock()
	return n.free + a.used
}
