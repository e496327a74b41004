// Package people keeps guests.
package people

import "sync"

type People struct {
	mu    sync.Mutex
	n     int
	Rooms interface{ Vacate(string) }
}

func (p *People) Kick(string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.n--
}

func (p *People) Leave(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Rooms.Vacate(name)
}
