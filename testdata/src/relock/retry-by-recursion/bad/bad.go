// Package bad shows a method that calls itself to retry while its deferred unlock is pending.
package bad

import (
	"net"
	"sync"
)

type Pool struct {
	mu   sync.Mutex
	idle []net.Conn
}

func (p *Pool) Get(alive func(net.Conn) bool) net.Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	c := p.idle[0]
	p.idle = p.idle[1:]
	if !alive(c) {
		return p.Get(alive) // BUG: p.mu is still held // want `^p\.mu locked again while it is held.*\(relock\)$`
	}
	return c
}
