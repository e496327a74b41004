// Package bad shows a mutex locked once by name and once as Cond.L.
package bad

import "sync"

type Queue struct {
	mu    sync.Mutex
	cond  sync.Cond
	items []int
}

func New() *Queue {
	q := &Queue{}
	q.cond.L = &q.mu
	return q
}

func (q *Queue) wake() {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	q.cond.Broadcast()
}

func (q *Queue) Push(v int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = append(q.items, v)
	q.wake() // BUG: cond.L is q.mu // want `^q\.mu locked again while it is held.*\(relock\)$`
}
