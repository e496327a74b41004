// Package coroutine shows a callee that drops its caller's lock to hand control to another goroutine,
// and a path that only a caller with that lock takes.
package coroutine

import "sync"

type Parser struct {
	state, input sync.Mutex
	starved      chan struct{}
	streaming    bool
}

func (p *Parser) awaitMore() {
	p.state.Unlock()
	defer p.state.Lock()
	p.starved <- struct{}{}
}

func (p *Parser) fill() {
	for range 2 {
		if p.streaming {
			p.awaitMore()
		}
	}
}

func (p *Parser) Header() {
	p.state.Lock()
	defer p.state.Unlock()
	p.input.Lock()
	defer p.input.Unlock()
	p.fill()
}

func (p *Parser) Body() {
	p.input.Lock()
	defer p.input.Unlock()
	p.fill()
}
