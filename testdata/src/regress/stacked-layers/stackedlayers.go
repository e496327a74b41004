// Package stackedlayers shows a type that reports to another instance of itself.
package stackedlayers

import "sync"

type Parent interface{ Report(state int) }

type Switch struct {
	mu     sync.Mutex
	parent Parent
	slot   *slot
}

type slot struct {
	owner *Switch
	state int
}

func (s *slot) Report(state int) {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.state = state
	s.owner.parent.Report(state)
}

func New(parent Parent) *Switch { return &Switch{parent: parent} }

func (s *Switch) Nest() *Switch {
	s.slot = &slot{owner: s}
	return New(s.slot)
}
