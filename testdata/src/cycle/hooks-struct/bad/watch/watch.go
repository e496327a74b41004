// Package watch keeps names and tells of new ones.
package watch

import "sync"

type Hooks struct{ OnAdd, OnDelete func(string) }

type Cache struct {
	mu    sync.Mutex
	hooks Hooks
	names []string
}

func New(h Hooks) *Cache { return &Cache{hooks: h} }

func (c *Cache) Add(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.names = append(c.names, name)
	c.hooks.OnAdd(name)
}

func (c *Cache) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.names)
}
