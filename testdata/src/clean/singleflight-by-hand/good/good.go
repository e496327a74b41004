// Package good shows a fresh entry locked under the table's lock, which its holder takes again later.
package good

import "sync"

type call struct {
	mu  sync.RWMutex
	val string
}

type Group struct {
	mu    sync.Mutex
	calls map[string]*call
}

func (g *Group) Do(key string, load func() string) string {
	g.mu.Lock()
	if c, ok := g.calls[key]; ok {
		g.mu.Unlock()
		c.mu.RLock()
		defer c.mu.RUnlock()
		return c.val
	}
	c := new(call)
	c.mu.Lock()
	g.calls[key] = c
	g.mu.Unlock()
	c.val = load()
	g.mu.Lock()
	delete(g.calls, key)
	g.mu.Unlock()
	c.mu.Unlock()
	return c.val
}
