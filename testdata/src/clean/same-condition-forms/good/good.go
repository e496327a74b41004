// Package good shows lock and unlock under one condition that is a call, a length, a bit test or a
// type.
package good

import (
	"net/http"
	"strings"
	"sync"
)

type Cache struct {
	mu    sync.RWMutex
	flags uint
	peers []string
	opts  map[string]bool
}

func (c *Cache) Bits(fn func()) {
	if c.flags&2 != 0 {
		c.mu.Lock()
	}
	fn()
	if c.flags&2 != 0 {
		c.mu.Unlock()
	}
}

func (c *Cache) Length(keys []string, fn func()) {
	if len(keys) > 1 {
		c.mu.Lock()
	}
	fn()
	if len(keys) <= 1 {
		return
	}
	c.mu.Unlock()
}

func (c *Cache) Method(r *http.Request, fn func()) {
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		c.mu.RLock()
	default:
		c.mu.Lock()
	}
	fn()
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		c.mu.RUnlock()
	default:
		c.mu.Unlock()
	}
}

func (c *Cache) Prefix(key string, fn func()) {
	if strings.HasPrefix(key, "shared/") {
		c.mu.Lock()
	}
	fn()
	if strings.HasPrefix(key, "shared/") {
		c.mu.Unlock()
	}
}

func (c *Cache) Lookup(fn func()) {
	if c.opts["safe"] {
		c.mu.Lock()
	}
	fn()
	if c.opts["safe"] {
		c.mu.Unlock()
	}
}

func Typed(v any, fn func()) {
	if l, ok := v.(sync.Locker); ok {
		l.Lock()
	}
	fn()
	if l, ok := v.(sync.Locker); ok {
		l.Unlock()
	}
}

func (c *Cache) Upgrade(stale func() bool, fn func()) {
	c.mu.RLock()
	unlock := c.mu.RUnlock
	defer func() { unlock() }()
	if stale() {
		unlock()
		c.mu.Lock()
		unlock = c.mu.Unlock
	}
	fn()
}

func Pair(a, b *Cache, fn func()) {
	if a.flags > b.flags {
		a, b = b, a
	}
	a.mu.Lock()
	if a != b {
		b.mu.Lock()
	}
	fn()
	if b != a {
		b.mu.Unlock()
	}
	a.mu.Unlock()
}

func (c *Cache) FirstRound(items []string, fn func(string)) {
	for i, item := range items {
		if i == 0 {
			c.mu.Lock()
			defer c.mu.Unlock()
		}
		fn(item)
	}
}
