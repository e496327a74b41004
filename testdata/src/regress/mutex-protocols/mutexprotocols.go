// Package mutexprotocols shows a lock shared by counting, a mutex used as a semaphore,
// and a release function that a callback leaves in a captured variable.
package mutexprotocols

import "sync"

var (
	gate, countMu sync.Mutex
	users         int
)

func acquireGate() {
	countMu.Lock()
	defer countMu.Unlock()
	if users == 0 {
		gate.Lock()
	}
	users++
}

func releaseGate() {
	countMu.Lock()
	defer countMu.Unlock()
	if users--; users == 0 {
		gate.Unlock()
	}
}

func Pass(work func() error) error {
	acquireGate()
	if err := work(); err != nil {
		releaseGate()
		return err
	}
	releaseGate()
	return nil
}

func Park(parked func()) {
	var turn sync.Mutex
	go func() {
		turn.Lock()
		turn.Lock()
	}()
	parked()
	turn.Unlock()
}

type Cursor struct{ close func() }

type Table struct{ mu sync.RWMutex }

func twice(try func() error) error {
	if try() == nil {
		return nil
	}
	return try()
}

func (t *Table) Open(check func() error) (*Cursor, error) {
	var cursor *Cursor
	err := twice(func() error {
		t.mu.RLock()
		if err := check(); err != nil {
			t.mu.RUnlock()
			return err
		}
		cursor = &Cursor{close: func() { t.mu.RUnlock() }}
		return nil
	})
	return cursor, err
}
