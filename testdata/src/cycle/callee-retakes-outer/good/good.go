// Package good shows a callee that drops and retakes both locks in order.
package good

import (
	"sync"
	"time"
)

type Pool struct {
	mu   sync.Mutex
	busy bool
}

type Volume struct{ mu sync.Mutex }

func (p *Pool) waitIdle(v *Volume) {
	for p.busy {
		v.mu.Unlock()
		p.mu.Unlock()
		time.Sleep(time.Second)
		p.mu.Lock()
		v.mu.Lock()
	}
}

func (p *Pool) Remove(v *Volume) {
	p.mu.Lock()
	defer p.mu.Unlock()
	v.mu.Lock()
	defer v.mu.Unlock()
	p.waitIdle(v)
}
