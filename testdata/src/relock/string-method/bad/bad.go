// Package bad shows a value formatted under its own lock although its String method locks.
package bad

import (
	"fmt"
	"sync"
)

type Quota struct {
	mu          sync.RWMutex
	name        string
	used, limit int
}

func (q *Quota) String() string {
	q.mu.RLock()
	defer q.mu.RUnlock()
	return fmt.Sprintf("%s (%d/%d)", q.name, q.used, q.limit)
}

func (q *Quota) Take(n int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.used+n > q.limit {
		return fmt.Errorf("quota %v cannot give %d", q, n) // BUG: formatting calls String, which locks // want `^q\.mu locked again while it is held.*\(relock\)$`
	}
	q.used += n
	return nil
}
