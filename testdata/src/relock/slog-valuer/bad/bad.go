// Package bad shows a LogValue method that locks, reached by slog under the lock.
package bad

import (
	"log/slog"
	"sync"
)

type Peer struct {
	mu   sync.Mutex
	addr string
}

func (p *Peer) LogValue() slog.Value {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slog.StringValue(p.addr)
}

func (p *Peer) Move(addr string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	slog.Info("moving", "peer", p) // BUG: calls LogValue // want `^p\.mu locked again while it is held.*\(relock\)$`
	p.addr = addr
}
