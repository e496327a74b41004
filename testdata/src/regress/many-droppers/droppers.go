// Package droppers shows one exit that keeps a lock, and callers none of which expects that.
package droppers

import (
	"sync"
)

type Item struct{ done func() }

type Shelf struct {
	mu    sync.Mutex
	items map[string]*Item
}

func (s *Shelf) Freeze() { s.mu.Lock() }
func (s *Shelf) Thaw()   { s.mu.Unlock() }

func (s *Shelf) take(name string) *Item {
	s.mu.Lock()
	if s.items[name] != nil {
		return s.items[name] // want `\(lock-leak\)$`
	}
	s.mu.Unlock()
	return nil
}

func Sell(shelves []*Shelf) bool   { return shelves[0].take("sold") != nil }
func Return(shelves []*Shelf) bool { return shelves[1].take("returned") != nil }
func Scrap(shelves []*Shelf) bool  { return shelves[2].take("broken") != nil }
