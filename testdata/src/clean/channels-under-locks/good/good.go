// Package good shows sends and receives under a lock that the other side does not need in order to
// answer.
package good

import "sync"

type Call struct {
	mu      sync.Mutex
	pending map[int]chan string
	n       int
}

func (c *Call) Ask(id int) string {
	reply := make(chan string, 1)
	c.mu.Lock()
	c.pending[id] = reply
	c.mu.Unlock()
	v := <-reply
	c.mu.Lock()
	delete(c.pending, id)
	c.mu.Unlock()
	return v
}

func (c *Call) Answer(id int, v string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if reply, ok := c.pending[id]; ok {
		reply <- v
	}
}

func (c *Call) Start(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	started := make(chan struct{})
	go func() {
		close(started)
		work()
		c.mu.Lock()
		c.n--
		c.mu.Unlock()
	}()
	<-started
	c.n++
}

func (c *Call) Sum(parts []func() int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, part := range parts {
		wg.Go(func() {
			n := part()
			mu.Lock()
			c.n += n
			mu.Unlock()
		})
	}
	wg.Wait()
}

type Actor struct {
	callers sync.Mutex
	state   sync.Mutex
	in      chan int
	n       int
}

func NewActor() *Actor {
	a := &Actor{in: make(chan int)}
	go func() {
		for v := range a.in {
			a.state.Lock()
			a.n += v
			a.state.Unlock()
		}
	}()
	return a
}

func (a *Actor) Tell(v int) {
	a.callers.Lock()
	defer a.callers.Unlock()
	a.in <- v
}
