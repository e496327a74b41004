// Package bad shows a wrapper's boolean answer dropped before guarded work and Unlock.
package bad

import (
	"bytes"
	"sync"
)

type Compactor struct {
	busy     sync.Mutex
	segments [][]byte
}

func (c *Compactor) begin() bool { return c.busy.TryLock() }

func (c *Compactor) end() { c.busy.Unlock() }

func (c *Compactor) Compact() int {
	c.begin() // BUG: may have failed, yet the work and the unlock run // want `^locking c\.busy can fail.*\(unchecked-lock\)$`
	defer c.end()
	merged := bytes.Join(c.segments, nil)
	c.segments = [][]byte{merged}
	return len(merged)
}
