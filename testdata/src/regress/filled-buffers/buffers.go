// Package buffers shows loops that send under a lock, with and without a bound that the buffer covers.
package buffers

import (
	"sync"
)

type queue struct {
	mu    sync.Mutex
	ch    chan int
	items []int
	sum   int
}

func (q *queue) drain() {
	for v := range q.ch {
		q.mu.Lock()
		q.sum += v
		q.mu.Unlock()
	}
}

func (q *queue) Flush() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, v := range q.items {
		q.ch <- v // want `\(relock\)$`
	}
}

func NewQueue() *queue { q := &queue{ch: make(chan int, 1)}; go q.drain(); return q }

type Pool struct {
	mu   sync.Mutex
	free chan int
}

func (p *Pool) Fill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.free) < cap(p.free) {
		p.free <- 1
	}
}

func (p *Pool) Refill(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := len(p.free); i < cap(p.free); i++ {
		p.free <- 1
	}
}

func (p *Pool) Get() int { p.mu.Lock(); p.mu.Unlock(); return <-p.free }

func NewPool() *Pool { return &Pool{free: make(chan int, 8)} }

func (p *Pool) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for range 8 {
		p.free <- 1
	}
}
