// Package bad shows a deferred call that locks and runs before the deferred Unlock.
package bad

import "sync"

type Gauge interface{ Set(n int) }

type Backlog struct {
	mu    sync.Mutex
	jobs  []string
	depth Gauge
}

func (b *Backlog) Push(job string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.report() // BUG: runs first, with b.mu still held // want `^b\.mu locked again while it is held.*\(relock\)$`
	b.jobs = append(b.jobs, job)
}

func (b *Backlog) report() {
	b.mu.Lock()
	n := len(b.jobs)
	b.mu.Unlock()
	b.depth.Set(n)
}
