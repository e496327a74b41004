// Package bad shows a deferred Lock where Unlock was meant.
package bad

import "sync"

type Proxy struct {
	mu sync.Mutex
	n  int
}

func (p *Proxy) Count() int {
	p.mu.Lock()
	defer p.mu.Lock() // BUG: locks again // want `^p\.mu locked again while it is held.*\(relock\)$`
	return p.n
}
