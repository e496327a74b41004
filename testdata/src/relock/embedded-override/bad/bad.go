// Package bad shows a method of an embedded base that calls the outer type back through an interface.
package bad

import (
	"log"
	"sync"
)

type starter interface{ onStart() }

type base struct {
	mu      sync.Mutex
	running bool
	impl    starter
}

func (b *base) Running() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.running
}

func (b *base) Start() {
	b.mu.Lock()
	b.running = true
	b.impl.onStart() // BUG: Running locks b.mu // want `^b\.mu locked again while it is held.*\(relock\)$`
	b.mu.Unlock()
}

type Reactor struct{ base }

func New() *Reactor {
	r := &Reactor{}
	r.impl = r
	return r
}

func (r *Reactor) onStart() { log.Print(r.Running()) }
