// Package good shows handlers in a table, of which only the one that does not lock is run under the
// lock.
package good

import (
	"log"
	"sync"
)

type Machine struct {
	mu    sync.Mutex
	state string
	on    map[string]func()
}

func New() *Machine {
	m := &Machine{}
	m.on = map[string]func(){
		"changing": func() { log.Print(m.state) },
		"changed":  func() { log.Print(m.State()) },
	}
	return m
}

func (m *Machine) State() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.state
}

func (m *Machine) fire(event string) { m.on[event]() }

func (m *Machine) Set(s string) {
	m.mu.Lock()
	m.fire("changing")
	m.state = s
	m.mu.Unlock()
	m.fire("changed")
}

type opened struct{}

type closed struct{}

func (m *Machine) handle(e any) {
	switch e.(type) {
	case opened:
		log.Print(m.state)
	case closed:
		m.Set("closed")
	}
}

func (m *Machine) Open() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.handle(opened{})
}
