package redisstore

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/store"
)

const (
	// A batch is capped so that Redis is never blocked for long, and unpack never overflows.
	maxBatchOps  = 128
	maxBatchKeys = 1024

	// With two batches in flight, Redis runs one while the client prepares the other.
	maxFlights = 2
	// More may go if none has left for a while, so that a stuck connection does not stop all.
	maxStalledFlights = 8
	stall             = 100 * time.Millisecond

	maxBacklog    = 1024
	maxBacklogAge = time.Second

	// linger is how long an idle worker stays, since a new one would have to grow its stack.
	linger = time.Second
)

var errNotSent = errors.New("the request waited too long for a connection")

// A lane carries ops to one node. An op leaves at once if it can; those that arrive while
// the lane is busy leave together. Workers do the I/O because go-redis, by default,
// does not stop reading when a context ends.
type lane struct {
	server   *server
	rdb      *redis.Client
	flights  int
	replicas replicaCount
	listener listener
	wake     chan struct{} // one signal for each idle worker that has been called back
	calm     atomic.Bool   // the next lone op may go as an errand

	acquireErrand, releaseErrand errand

	mu       sync.Mutex // guards the rest
	pending  [3][]*op   // renewals, then the other ops of holders, then acquires
	working  int
	idle     int
	lastLeft time.Time
}

func newLane(s *server, rdb *redis.Client) *lane {
	return &lane{server: s, rdb: rdb, flights: maxFlights, listener: listener{server: s, rdb: rdb}, wake: make(chan struct{}, maxStalledFlights)}
}

func (l *lane) add(o *op) {
	o.lane = l
	if o.awaited {
		if o.awaited = false; l.runErrand(o) {
			return
		}
	}
	priority := 1
	if o.kind == renew {
		priority = 0
	} else if o.kind.acquires() {
		priority = 2
	}
	l.mu.Lock()
	if l.hopelessLocked(l.pending[priority], o.began) {
		l.mu.Unlock()
		o.err = store.Unavailable(errNotSent)
		o.finish()
		return
	}
	l.pending[priority] = append(l.pending[priority], o)
	if l.working >= l.flights && (l.working >= maxStalledFlights || o.began.Sub(l.lastLeft) < stall) {
		l.mu.Unlock()
		return
	}
	l.working++
	l.lastLeft = o.began
	recall := l.idle > 0
	if recall {
		l.idle--
	}
	l.mu.Unlock()
	if recall {
		l.wake <- struct{}{}
	} else {
		go l.work()
	}
}

// hopelessLocked reports whether a quorum's node is too far behind to be given more.
// Callers go on without it, so nothing else would bound its backlog.
func (l *lane) hopelessLocked(queue []*op, now time.Time) bool {
	return l.server.leastUptime > 0 && len(queue) >= maxBacklog && now.Sub(queue[0].began) > maxBacklogAge
}

func (l *lane) work() {
	f := flight{lane: l}
	timer := time.NewTimer(linger)
	defer timer.Stop()
	var batch []*op
	for {
		if batch = l.take(batch[:0]); len(batch) == 0 {
			if !l.rest(timer) {
				return
			}
			continue
		}
		f.fly(dropUnwanted(batch))
		clear(batch)
		if len(batch) > 1 {
			// Let the callers just answered bring their next ops, rather than leave with the first.
			runtime.Gosched()
		}
	}
}

// take fills batch. If there is nothing to take, the worker now counts as idle.
func (l *lane) take(batch []*op) []*op {
	l.mu.Lock()
	defer l.mu.Unlock()
	keys := 0
	for i, queue := range l.pending {
		n := 0
		for ; n < len(queue) && len(batch) < maxBatchOps && keys < maxBatchKeys; n++ {
			batch = append(batch, queue[n])
			keys += len(queue[n].claim.keys)
		}
		clear(queue[:n])
		if n == len(queue) {
			l.pending[i] = queue[:0]
		} else {
			l.pending[i] = queue[n:]
		}
	}
	if len(batch) == 0 {
		l.working--
		l.idle++
	} else {
		l.lastLeft = time.Now()
	}
	return batch
}

// rest reports whether an idle worker was called back before it was time to go.
func (l *lane) rest(timer *time.Timer) bool {
	timer.Reset(linger)
	select {
	case <-l.wake:
		return true
	case <-timer.C:
	case <-l.server.life.Done():
	}
	l.mu.Lock()
	called := l.idle == 0
	if !called {
		l.idle--
	}
	l.mu.Unlock()
	if called {
		<-l.wake
	}
	return called
}

// dropUnwanted finishes the ops that nobody waits for any more, and returns the others.
// A late release is still worth sending, but not for ever while a node is down.
func dropUnwanted(batch []*op) []*op {
	now := time.Now()
	wanted := batch[:0]
	for _, o := range batch {
		age := now.Sub(o.began)
		if o.superseded() || age > store.CallTimeout && (o.kind.grants() || age > o.claim.lease) {
			o.err = store.Unavailable(errNotSent)
			o.finish()
		} else {
			wanted = append(wanted, o)
		}
	}
	return wanted
}
