// Package bad shows two accounts locked by a generic helper in argument order.
package bad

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
	a.Lock()
	b.Lock() // want `^\w+\.Mutex locked while \w+\.Mutex is held.*\(same-class\)$`
	return func() { b.Unlock(); a.Unlock() }
}

func Move(from, to *Cell[string], n int) {
	defer both(from, to)()
	from.N -= n
	to.N += n
}
