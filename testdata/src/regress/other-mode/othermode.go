// Package othermode shows a lock that only another mode of an object reaches, and one that a single setting does.
package othermode

import "sync"

type Link struct {
	mu              sync.Mutex
	version, policy int
	dials, verbose  bool
}

func (l *Link) restart() {
	if l.version == 3 || !l.dials || l.policy == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
}

func (l *Link) Modern() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.restart()
}

func (l *Link) trace() {
	if l.verbose {
		l.mu.Lock()
		defer l.mu.Unlock()
	}
}

func (l *Link) Send() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trace() // want `^l\.mu locked again while it is held.*\(relock\)$`
}
