// Package bad shows a Cond.Wait that retakes its lock under an inner one.
package bad

import "sync"

type Pool struct {
	mu, stats   sync.Mutex
	freed       *sync.Cond
	free, waits int
}

func New() *Pool {
	p := &Pool{}
	p.freed = sync.NewCond(&p.mu)
	return p
}

func (p *Pool) Get() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stats.Lock()
	defer p.stats.Unlock()
	for p.free == 0 {
		p.waits++
		p.freed.Wait() // BUG: a second Get holds p.mu and waits for p.stats // want `^bad\.Pool\.mu locked while bad\.Pool\.stats is held.*\(cycle\)$`
	}
	p.free--
}

func (p *Pool) Put() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free++
	p.freed.Signal()
}
