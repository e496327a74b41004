// Package good shows opposite orders under an outer lock that one side write-locks.
package good

import "sync"

type Tree struct {
	gate        sync.RWMutex
	left, right sync.Mutex
	l, r        int
}

func (t *Tree) Reset() {
	t.gate.Lock()
	defer t.gate.Unlock()
	t.l, t.r = 0, 0
}

func (t *Tree) ShiftRight() {
	t.gate.RLock()
	defer t.gate.RUnlock()
	t.left.Lock()
	defer t.left.Unlock()
	t.right.Lock()
	defer t.right.Unlock()
	t.l, t.r = t.l-1, t.r+1
}

func (t *Tree) ShiftLeft() {
	t.gate.Lock()
	defer t.gate.Unlock()
	t.right.Lock()
	defer t.right.Unlock()
	t.left.Lock()
	defer t.left.Unlock()
	t.l, t.r = t.l+1, t.r-1
}
