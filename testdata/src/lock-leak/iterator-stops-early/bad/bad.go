// Package bad shows an iterator that keeps its lock when the loop breaks.
package bad

import (
	"iter"
	"sync"
)

type Ring[T any] struct {
	mu    sync.RWMutex
	items []T
}

func (r *Ring[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		r.mu.RLock()
		for _, v := range r.items {
			if !yield(v) {
				return // BUG: still read-locked // want `^returns with r\.mu held.*\(lock-leak\)$`
			}
		}
		r.mu.RUnlock()
	}
}
