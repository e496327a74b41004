// Package bad shows a lock kept on the error path of a call into C.
package bad

// static int step(int n) { return n - 1; }
import "C"

import (
	"errors"
	"sync"
)

type Counter struct {
	mu sync.Mutex
	n  C.int
}

func (c *Counter) Step() error {
	c.mu.Lock()
	if c.n = C.step(c.n); c.n < 0 {
		return errors.New("used up") // BUG: still locked // want `^returns with c\.mu held.*\(lock-leak\)$`
	}
	c.mu.Unlock()
	return nil
}
