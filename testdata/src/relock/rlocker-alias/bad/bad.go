// Package bad shows a write lock taken under the same lock's RLocker.
package bad

import "sync"

type Cache struct {
	mu        sync.RWMutex
	fresh     *sync.Cond
	rev, hits int
}

func New() *Cache {
	c := &Cache{}
	c.fresh = sync.NewCond(c.mu.RLocker())
	return c
}

func (c *Cache) hit() {
	c.mu.Lock()
	c.hits++
	c.mu.Unlock()
}

func (c *Cache) Await(rev int) {
	c.fresh.L.Lock()
	for c.rev < rev {
		c.fresh.Wait()
	}
	c.hit() // BUG: Lock under RLock // want `^c\.mu locked while it is read-locked.*\(relock\)$`
	c.mu.RUnlock()
}
