// Package bad shows a labelled break out of a select that skips the unlock.
package bad

import (
	"log"
	"sync"
)

type Watcher struct {
	mu     sync.Mutex
	closed bool
	seen   []int
}

func (w *Watcher) Run(events <-chan int, stop <-chan struct{}) {
loop:
	for {
		select {
		case <-stop:
			break loop
		case e := <-events:
			w.mu.Lock()
			if w.closed {
				break loop
			}
			w.seen = append(w.seen, e)
			w.mu.Unlock()
		}
	}
	log.Print("stopped")
} // want `^returns with w\.mu held.*\(lock-leak\)$`
