// Package good shows a Cond on an RLocker, locked by one name and unlocked by the other.
package good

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
	c.mu.RUnlock()
	c.hit()
}
