// Package bad shows a consumer that takes the lock which its producer holds while sending.
package bad

import "sync"

type Catalog struct {
	mu    sync.RWMutex
	items []string
}

func (c *Catalog) Set(items []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.items = items
}

func (c *Catalog) stream() <-chan string {
	out := make(chan string)
	go func() {
		defer close(out)
		c.mu.RLock()
		defer c.mu.RUnlock()
		for _, item := range c.items {
			out <- item // want `^waits for a channel while c\.mu is held.*\(relock\)$`
		}
	}()
	return out
}

func (c *Catalog) Keep(keep func(string) bool) {
	for item := range c.stream() {
		if keep(item) {
			c.Set([]string{item})
		}
	}
}
