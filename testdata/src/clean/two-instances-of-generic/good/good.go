// Package good shows two instances of one generic container that are always nested in one order.
package good

import "sync"

type Guarded[T any] struct {
	mu sync.Mutex
	v  T
}

func (g *Guarded[T]) With(fn func(*T)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	fn(&g.v)
}

type App struct {
	names Guarded[[]string]
	count Guarded[int]
	total Guarded[int]
}

func (a *App) Add(name string) {
	a.names.With(func(names *[]string) {
		*names = append(*names, name)
		a.count.With(func(n *int) {
			*n++
			a.total.With(func(t *int) { *t++ })
		})
	})
}
