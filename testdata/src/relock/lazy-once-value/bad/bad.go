// Package bad shows a sync.OnceValue field whose function takes the caller's lock.
package bad

import "sync"

type Config struct {
	mu   sync.Mutex
	path string
	text func() string
}

func New() *Config {
	c := &Config{}
	c.text = sync.OnceValue(func() string {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.path
	})
	return c
}

func (c *Config) Dump() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.path + c.text() // BUG: the first call locks c.mu // want `^c\.mu locked again while it is held.*\(relock\)$`
}
