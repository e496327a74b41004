// Package good shows a send under a lock that gives up when nobody receives.
package good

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
	select {
	case m.updates <- name:
	default:
	}
}
