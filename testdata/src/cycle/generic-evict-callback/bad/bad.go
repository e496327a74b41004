// Package bad shows a generic cache that runs a stored method value under its lock, against a
// caller that holds the other lock.
package bad

import "sync"

type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	items   map[K]V
	onEvict func(K)
}

func (c *Cache[K, V]) Get(k K) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.items[k]
}

func (c *Cache[K, V]) Evict(k K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.items, k)
	c.onEvict(k) // BUG: cache then gallery; Thumbnail does the reverse
}

type Gallery struct {
	mu     sync.Mutex
	views  map[string]int
	thumbs *Cache[string, []byte]
}

func NewGallery(thumbs map[string][]byte) *Gallery {
	g := &Gallery{views: map[string]int{}}
	g.thumbs = &Cache[string, []byte]{items: thumbs, onEvict: g.forget}
	return g
}

func (g *Gallery) forget(name string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.views, name)
}

func (g *Gallery) Thumbnail(name string) []byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.views[name]++
	return g.thumbs.Get(name) // want `^bad\.Cache\.mu locked while bad\.Gallery\.mu is held.*\(cycle\)$`
}

func (g *Gallery) Invalidate(name string) { g.thumbs.Evict(name) }
