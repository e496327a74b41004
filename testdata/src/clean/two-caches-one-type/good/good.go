// Package good shows two lockers of one type, each nested with a third lock in its own order.
package good

import "sync"

type Set struct {
	mu sync.Mutex
	m  map[string]bool
}

func NewSet() *Set { return &Set{m: map[string]bool{}} }

func (s *Set) Add(k string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.m[k] = true
}

func (s *Set) Each(fn func(string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for k := range s.m {
		fn(k)
	}
}

type Crawler struct {
	mu          sync.Mutex
	seeds, seen *Set
	n           int
}

func New() *Crawler { return &Crawler{seeds: NewSet(), seen: NewSet()} }

func (c *Crawler) visit(url string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.n++
	c.seen.Add(url)
}

func (c *Crawler) Run() { c.seeds.Each(c.visit) }
