// Package bad shows a Push method that locks, reached by container/heap under the lock.
package bad

import (
	"container/heap"
	"sync"
)

type Timers struct {
	mu sync.Mutex
	at []int
}

func (t *Timers) Len() int { return len(t.at) }

func (t *Timers) Less(i, j int) bool { return t.at[i] < t.at[j] }

func (t *Timers) Swap(i, j int) { t.at[i], t.at[j] = t.at[j], t.at[i] }

func (t *Timers) Pop() any { return nil }

func (t *Timers) Push(v any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.at = append(t.at, v.(int))
}

func (t *Timers) Add(at int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	heap.Push(t, at) // BUG: calls Push // want `^t\.mu locked again while it is held.*\(relock\)$`
}
