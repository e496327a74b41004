// Package bad shows three package-level mutexes that form a ring although no pair is reversed.
package bad

import "sync"

var (
	queuedMu, runningMu, failedMu sync.Mutex
	queued, running, failed       []string
)

func StartAll() {
	queuedMu.Lock()
	defer queuedMu.Unlock()
	runningMu.Lock()
	defer runningMu.Unlock()
	running, queued = append(running, queued...), nil
}

func AbortAll() {
	runningMu.Lock()
	defer runningMu.Unlock()
	failedMu.Lock()
	defer failedMu.Unlock()
	failed, running = append(failed, running...), nil
}

func RequeueFailed() {
	failedMu.Lock()
	defer failedMu.Unlock()
	queuedMu.Lock() // BUG: closes the ring queued, running, failed // want `^bad\.queuedMu locked while bad\.failedMu is held.*\(cycle\)$`
	defer queuedMu.Unlock()
	queued, failed = append(queued, failed...), nil
}
