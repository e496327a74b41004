// Package bad shows Stop waiting, lock held, for a goroutine that needs the lock.
package bad

import "sync"

type Collector struct {
	mu      sync.Mutex
	wg      sync.WaitGroup
	quit    chan struct{}
	stopped bool
	sum     int
}

func Start(samples <-chan int) *Collector {
	c := &Collector{quit: make(chan struct{})}
	c.wg.Add(1)
	go c.run(samples)
	return c
}

func (c *Collector) run(samples <-chan int) {
	defer c.wg.Done()
	for {
		select {
		case <-c.quit:
			return
		case n := <-samples:
			c.mu.Lock()
			c.sum += n
			c.mu.Unlock()
		}
	}
}

func (c *Collector) Stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.stopped {
		c.stopped = true
		close(c.quit)
	}
	c.wg.Wait() // BUG: run may be blocked on c.mu // want `^waits for c\.wg while c\.mu is held.*\(relock\)$`
}
