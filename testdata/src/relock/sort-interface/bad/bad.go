// Package bad shows a Len method that locks, reached by sort.Sort under the lock.
package bad

import (
	"sort"
	"sync"
)

type Queue struct {
	mu    sync.RWMutex
	items []int
}

func (q *Queue) Len() int {
	q.mu.RLock()
	defer q.mu.RUnlock()
	return len(q.items)
}

func (q *Queue) Less(i, j int) bool { return q.items[i] < q.items[j] }

func (q *Queue) Swap(i, j int) { q.items[i], q.items[j] = q.items[j], q.items[i] }

func (q *Queue) Add(v int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = append(q.items, v)
	sort.Sort(q) // BUG: calls Len // want `^q\.mu locked again while it is held.*\(relock\)$`
}
