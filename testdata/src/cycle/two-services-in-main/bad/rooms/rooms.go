// Package rooms keeps rooms.
package rooms

import "sync"

type Rooms struct {
	mu     sync.Mutex
	n      int
	People interface{ Kick(string) }
}

func (r *Rooms) Vacate(string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.n--
}

func (r *Rooms) Close(room string) {
	r.mu.Lock()
	r.n = 0
	r.People.Kick(room) // BUG: rooms then people; Leave does the reverse // wired `^people\.People\.mu locked while rooms\.Rooms\.mu is held.*\(cycle\)$`
	r.mu.Unlock()
}
