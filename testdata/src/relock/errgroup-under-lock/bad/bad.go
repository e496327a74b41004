// Package bad shows an errgroup waited for under the lock that its members take.
package bad

import (
	"sync"

	"golang.org/x/sync/errgroup"
)

type Index struct {
	mu   sync.RWMutex
	docs map[string]int
}

func (x *Index) set(name string) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.docs[name]++
	return nil
}

func (x *Index) Refresh() error {
	var g errgroup.Group
	x.mu.RLock()
	defer x.mu.RUnlock()
	for name := range x.docs {
		g.Go(func() error { return x.set(name) })
	}
	return g.Wait() // BUG: set needs the write lock // want `^waits for g while x\.mu is held.*\(relock\)$`
}
