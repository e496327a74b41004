// Package assertions shows locks that are taken only to assert something, or to word a panic.
package assertions

import "sync"

var (
	load     sync.Once
	tablesMu sync.Mutex
	loaded   bool
)

func Tables() {
	load.Do(func() {
		tablesMu.Lock()
		defer tablesMu.Unlock()
		loaded = true
	})
}

func mustHold(mu *sync.Mutex) {
	if mu.TryLock() {
		mu.Unlock()
		panic("not held")
	}
}

func Override() {
	tablesMu.Lock()
	defer tablesMu.Unlock()
	mustHold(&tablesMu)
	if loaded {
		load.Do(func() { panic("loaded without Tables") })
	}
}
