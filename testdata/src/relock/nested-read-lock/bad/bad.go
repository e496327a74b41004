// Package bad shows RLock under RLock two calls down, which hangs once a writer queues between
// them.
package bad

import "sync"

type Placement struct {
	mu    sync.RWMutex
	hosts []string
}

func (p *Placement) AddHost(host string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hosts = append(p.hosts, host)
}

func (p *Placement) Host(slot int) string {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.hostLocked(slot)
}

func (p *Placement) Replicas(slot, n int) []string {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.walk(slot, min(n, len(p.hosts))) // BUG: walk reaches Host, which read-locks again // want `^p\.mu read-locked again while it is read-locked.*\(relock\)$`
}

func (p *Placement) walk(slot, n int) []string {
	var out []string
	for i := range n {
		out = append(out, p.Host(slot+i))
	}
	return out
}

func (p *Placement) hostLocked(slot int) string {
	if len(p.hosts) == 0 {
		return ""
	}
	return p.hosts[slot%len(p.hosts)]
}
