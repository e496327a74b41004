// Package good shows a clone, a new child and a tree's children locked under the receiver's lock.
package good

import (
	"maps"
	"sync"
)

type Dir struct {
	mu   sync.RWMutex
	size int
	kids map[string]*Dir
}

func newDir() *Dir { return &Dir{kids: map[string]*Dir{}} }

func (d *Dir) Put(name string, kid *Dir) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.kids[name] = kid
}

func (d *Dir) Clone() *Dir {
	d.mu.RLock()
	defer d.mu.RUnlock()
	c := newDir()
	for name, kid := range d.kids {
		c.Put(name, kid.Clone())
	}
	return c
}

func (d *Dir) Walk(yield func(*Dir) bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for kid := range maps.Values(d.kids) {
		kid.mu.Lock()
		kid.size = 0
		kid.mu.Unlock()
	}
}

func (d *Dir) kid(name string) *Dir { return d.kids[name] }

func (d *Dir) Link(at, name string, kid *Dir) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.kid(at).Put(name, kid)
}
