// Package bad shows a pool and its leases locked in opposite orders through a sync.Locker wrapper.
package bad

import (
	"sync"
	"time"
)

func locked(l sync.Locker, fn func()) {
	l.Lock()
	defer l.Unlock()
	fn()
}

type Pool struct {
	mu  sync.Mutex
	out map[*Lease]struct{}
}

type Lease struct {
	mu    sync.Mutex
	pool  *Pool
	since time.Time
}

func (p *Pool) Overdue(limit time.Duration) (n int) {
	locked(&p.mu, func() {
		for l := range p.out {
			locked(&l.mu, func() {
				if !l.since.IsZero() && time.Since(l.since) > limit {
					n++
				}
			})
		}
	})
	return n
}

func (p *Pool) takeBack(l *Lease) {
	locked(&p.mu, func() { delete(p.out, l) })
}

func (l *Lease) Return() {
	locked(&l.mu, func() {
		l.since = time.Time{}
		l.pool.takeBack(l) // BUG: lease then pool; Overdue does the reverse // want `^bad\.Pool\.mu locked while bad\.Lease\.mu is held.*\(cycle\)$`
	})
}
