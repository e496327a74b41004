// Package bad shows a continue that leaves one element locked.
package bad

import "sync"

type Peer struct {
	mu     sync.Mutex
	banned bool
	outbox [][]byte
}

func Broadcast(peers []*Peer, msg []byte) (sent int) {
	for _, p := range peers {
		p.mu.Lock()
		if p.banned { // want `^goes round the loop with bad\.Peer\.mu held.*\(lock-leak\)$`
			continue // BUG: goes round with p.mu held
		}
		p.outbox = append(p.outbox, msg)
		p.mu.Unlock()
		sent++
	}
	return sent
}
