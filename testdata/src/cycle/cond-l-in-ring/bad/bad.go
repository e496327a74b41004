// Package bad shows a ring in which one lock goes by the name of its Cond.
package bad

import "sync"

type Queue struct {
	cond  *sync.Cond
	items []int
}

type Stats struct {
	mu    sync.Mutex
	depth int
}

func New() *Queue { return &Queue{cond: sync.NewCond(&sync.Mutex{})} }

func (q *Queue) Len() int {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	return len(q.items)
}

func (q *Queue) Push(s *Stats, v int) {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	q.items = append(q.items, v)
	s.mu.Lock()
	s.depth++
	s.mu.Unlock()
	q.cond.Signal()
}

func (s *Stats) Sample(q *Queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.depth = q.Len() // BUG: Push does the reverse // want `^bad\.Queue\.cond locked while bad\.Stats\.mu is held.*\(cycle\)$`
}
