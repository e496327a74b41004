// Package good shows a generic helper that orders its operands with cmp.Less.
package good

import (
	"cmp"
	"sync"
)

type Cell[K cmp.Ordered] struct {
	sync.Mutex
	ID K
	N  int
}

func both[K cmp.Ordered](a, b *Cell[K]) func() {
	if cmp.Less(b.ID, a.ID) {
		a, b = b, a
	}
	a.Lock()
	b.Lock()
	return func() { b.Unlock(); a.Unlock() }
}

func Move(from, to *Cell[string], n int) {
	defer both(from, to)()
	from.N -= n
	to.N += n
}
