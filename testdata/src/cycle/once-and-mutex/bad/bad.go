// Package bad shows a Once that is run under a mutex here and takes it there.
package bad

import "sync"

type Conn struct {
	mu   sync.Mutex
	once sync.Once
	open bool
	done chan struct{}
}

func (c *Conn) Close() {
	c.once.Do(func() {
		c.mu.Lock()
		c.open = false
		c.mu.Unlock()
		close(c.done)
	})
}

func (c *Conn) Abort() {
	c.mu.Lock()
	c.open = false
	c.once.Do(func() { close(c.done) }) // BUG: Close holds the Once and waits for c.mu // want `^bad\.Conn\.once locked while bad\.Conn\.mu is held.*\(cycle\)$`
	c.mu.Unlock()
}
