// Package bad shows an unbuffered send under a lock that the receiving loop takes.
package bad

import "sync"

type Manager struct {
	mu      sync.Mutex
	status  map[string]int
	updates chan string
}

func New() *Manager {
	m := &Manager{status: map[string]int{}, updates: make(chan string)}
	go m.run()
	return m
}

func (m *Manager) run() {
	for name := range m.updates {
		m.mu.Lock()
		delete(m.status, name)
		m.mu.Unlock()
	}
}

func (m *Manager) Set(name string, v int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status[name] = v
	m.updates <- name // BUG: run may be waiting for m.mu // want `^waits for m\.updates while m\.mu is held.*\(relock\)$`
}
