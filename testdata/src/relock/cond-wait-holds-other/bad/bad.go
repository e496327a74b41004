// Package bad shows a Cond.Wait under a second lock that the signaller needs.
package bad

import "sync"

type Pipe struct {
	state         sync.Mutex
	cond          *sync.Cond
	ready         bool
	reads, writes int
}

func New() *Pipe { return &Pipe{cond: sync.NewCond(new(sync.Mutex))} }

func (p *Pipe) Read() {
	p.state.Lock()
	p.reads++
	defer p.state.Unlock()
	p.cond.L.Lock()
	defer p.cond.L.Unlock()
	for !p.ready {
		p.cond.Wait() // BUG: Write needs p.state first // want `^waits for p\.cond while p\.state is held.*\(relock\)$`
	}
}

func (p *Pipe) Write() {
	p.state.Lock()
	p.writes++
	p.state.Unlock()
	p.cond.L.Lock()
	p.ready = true
	p.cond.L.Unlock()
	p.cond.Signal()
}
