// Package bad shows a deferred unlock inside a loop over one lock.
package bad

import "sync"

type Gossip struct {
	mu    sync.Mutex
	peers map[string]int
}

func (g *Gossip) Absorb(in <-chan string) {
	for peer := range in {
		g.mu.Lock() // BUG: the deferred unlock has not run // want `^g\.mu locked again while it is held.*\(relock\)$`
		defer g.mu.Unlock()
		g.peers[peer]++
	}
}
