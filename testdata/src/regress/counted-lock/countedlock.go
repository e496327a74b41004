// Package countedlock shows a lock that its first user takes and its last one releases, used in a loop.
package countedlock

import "sync"

var (
	gate    sync.RWMutex
	usersMu sync.Mutex
	users   int
)

func acquireGate() {
	usersMu.Lock()
	defer usersMu.Unlock()
	if users == 0 {
		gate.Lock()
	}
	users++
}

func releaseGate() {
	usersMu.Lock()
	defer usersMu.Unlock()
	if users--; users == 0 {
		gate.Unlock()
	}
}

func RunAll(jobs []func()) {
	for _, job := range jobs {
		acquireGate()
		job()
		releaseGate()
	}
}
