// Package bad shows a mutex polled with TryLock and Gosched.
package bad

import (
	"runtime"
	"sync"
	"time"
)

type Histogram struct {
	mu      sync.Mutex
	buckets map[int]int64
}

func (h *Histogram) Observe(d time.Duration) {
	bucket := int(d / time.Millisecond)
	for !h.mu.TryLock() { // BUG: busy wait // want `^h\.mu is retried with no pause.*\(spin\)$`
		runtime.Gosched()
	}
	defer h.mu.Unlock()
	if h.buckets == nil {
		h.buckets = map[int]int64{}
	}
	h.buckets[bucket]++
}
