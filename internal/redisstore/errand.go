package redisstore

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// acquireErrandTimeout is about the longest that an errand keeps a caller from its context.
	acquireErrandTimeout = 20 * time.Millisecond
	// A release cannot be cancelled, and if it is sent twice it cannot tell that a key was lost.
	releaseErrandTimeout = 2 * time.Second
	// quickTrip is the round trip above which a hand-over to a worker is too small to matter.
	quickTrip = 2 * time.Millisecond
)

// An errand is a lone op that its caller takes to a nearby node itself, since handing it
// to a worker and back costs two thread wake-ups. The caller cannot be interrupted
// meanwhile, so an errand has a short timeout, after which a worker sends the op again.
//
// A lane has one errand at a time, and its parts are reused until half their time is gone.
type errand struct {
	rdb     *redis.Client
	ctx     context.Context // bounds the wait for a connection, and ends go-redis's retries
	cancel  context.CancelFunc
	expires time.Time
}

func (e *errand) prepare(rdb *redis.Client, timeout time.Duration) {
	now := time.Now()
	if e.expires.Sub(now) > timeout/2 {
		return
	}
	if e.cancel != nil {
		e.cancel()
	}
	e.expires = now.Add(timeout)
	e.ctx, e.cancel = context.WithDeadline(context.Background(), e.expires)
	if read := rdb.Options().ReadTimeout; read > 0 {
		timeout = min(timeout, read)
	}
	e.rdb = rdb.WithTimeout(timeout)
}

// runErrand reports whether it has sent o. It does only if the lane is idle, and its
// last flight was a quick one for a lone op, with no replica to wait for.
func (l *lane) runErrand(o *op) bool {
	if !l.calm.Load() {
		return false
	}
	l.mu.Lock()
	idle := l.working == 0
	if idle {
		l.working++
		l.lastLeft = o.began
	}
	l.mu.Unlock()
	if !idle {
		return false
	}
	e, timeout := &l.acquireErrand, acquireErrandTimeout
	if o.kind == release {
		e, timeout = &l.releaseErrand, releaseErrandTimeout
	}
	e.prepare(l.rdb, timeout)
	flight{lane: l, errand: e}.fly([]*op{o})
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.working == 1 && len(l.pending[0])+len(l.pending[1])+len(l.pending[2]) > 0 {
		go l.work() // in the errand's place, for ops that found no room for a worker
	} else {
		l.working--
	}
	return true
}
