// Package bad shows a callback stored by a setter that calls back into the locked object.
package bad

import "sync"

type Lessor struct {
	mu       sync.Mutex
	leases   map[int]bool
	onExpire func(int)
}

func (l *Lessor) SetOnExpire(fn func(int)) { l.onExpire = fn }

func (l *Lessor) Revoke(id int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.leases, id)
}

func (l *Lessor) Expire(id int) {
	l.mu.Lock()
	l.leases[id] = false
	l.onExpire(id) // BUG: Revoke locks l.mu // want `^l\.mu locked again while it is held.*\(relock\)$`
	l.mu.Unlock()
}

func New() *Lessor {
	l := &Lessor{leases: map[int]bool{}}
	l.SetOnExpire(func(id int) { l.Revoke(id) })
	return l
}
