// Package bad shows a callee that drops its caller's outer lock and retakes it under the inner one.
package bad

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
		p.mu.Unlock()
		time.Sleep(time.Second)
		p.mu.Lock()
	}
}

func (p *Pool) Remove(v *Volume) {
	p.mu.Lock()
	defer p.mu.Unlock()
	v.mu.Lock()
	defer v.mu.Unlock()
	p.waitIdle(v) // BUG: retakes the pool while the volume is held // want `^bad\.Pool\.mu locked while bad\.Volume\.mu is held.*\(cycle\)$`
}
