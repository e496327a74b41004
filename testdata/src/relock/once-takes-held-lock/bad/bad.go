// Package bad shows a function run by Once.Do that takes its caller's lock.
package bad

import (
	"log"
	"sync"
)

type Client struct {
	mu     sync.Mutex
	once   sync.Once
	closed bool
}

func (c *Client) shutdown() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
}

func (c *Client) Fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	log.Print(err)
	c.once.Do(c.shutdown) // BUG: shutdown locks c.mu // want `^c\.mu locked again while it is held.*\(relock\)$`
}
