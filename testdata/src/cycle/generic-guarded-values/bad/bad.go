// Package bad shows two fields of one generic guarded type nested in both orders.
package bad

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

type App struct{ queued, running Guarded[int] }

func (a *App) Start() {
	a.queued.With(func(q *int) {
		a.running.With(func(r *int) { *q, *r = *q-1, *r+1 })
	})
}

func (a *App) Requeue() {
	a.running.With(func(r *int) {
		a.queued.With(func(q *int) { *q, *r = *q+1, *r-1 }) // BUG: Start does the reverse // want `^bad\.App\.queued\.mu locked while bad\.App\.running\.mu is held.*\(cycle\)$`
	})
}
