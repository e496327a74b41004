// Package bad shows a goto that jumps past the unlock.
package bad

import (
	"os"
	"sync"
)

type Table struct {
	mu   sync.Mutex
	rows map[string]int
}

func (t *Table) Take(k string) (n int, err error) {
	t.mu.Lock()
	n, ok := t.rows[k]
	if !ok {
		err = os.ErrNotExist
		goto out
	}
	delete(t.rows, k)
	t.mu.Unlock()
out:
	return n, err // BUG: still locked after the goto // want `^returns with t\.mu held.*\(lock-leak\)$`
}
