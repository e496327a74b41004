// Package bad shows a switch that unlocks in every case but has no default.
package bad

import "sync"

type Door struct {
	mu    sync.Mutex
	state int
}

func (d *Door) Step(open, shut func()) {
	d.mu.Lock()
	switch d.state {
	case 0:
		d.mu.Unlock()
		open()
	case 1:
		d.mu.Unlock()
		shut()
	}
} // BUG: any other state keeps the lock // want `^returns with d\.mu held.*\(lock-leak\)$`
