// Package bad shows a Stop that waits under the lock for a loop that takes it on each tick.
package bad

import (
	"sync"
	"time"
)

type Keeper struct {
	mu         sync.Mutex
	tokens     map[string]bool
	stop, done chan struct{}
}

func Start() *Keeper {
	k := &Keeper{stop: make(chan struct{}), done: make(chan struct{})}
	go k.run()
	return k
}

func (k *Keeper) run() {
	defer close(k.done)
	tick := time.Tick(time.Second)
	for {
		select {
		case <-tick:
			k.mu.Lock()
			clear(k.tokens)
			k.mu.Unlock()
		case <-k.stop:
			return
		}
	}
}

func (k *Keeper) Stop() {
	k.mu.Lock()
	k.tokens = nil
	defer k.mu.Unlock()
	close(k.stop)
	<-k.done // BUG: run may be waiting for k.mu // want `^waits for k\.done while k\.mu is held.*\(relock\)$`
}
