package redisstore

import (
	"sync/atomic"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// A claim is a request for keys that one script call can take: all of a request's
// keys, or on Cluster some that share a slot.
type claim struct {
	token   string
	keys    []store.Key // as stored
	slot    int
	lease   time.Duration
	nesting store.Nesting

	waiter  *waiter      // set while the mailroom knows the claim
	offered atomic.Int64 // the fence of a grant that was announced

	// doubtful is set once a copy of an acquire or a yield may still be on its way to Redis.
	doubtful atomic.Bool

	fence  int64
	expiry time.Time
}

// A kind is what an op does. The script knows the same letters.
type kind byte

const (
	renew    kind = 'n'
	release  kind = 'r'
	withdraw kind = 'w' // release whatever is held, and leave the queues
	void     kind = 'v' // withdraw, and refuse the token from now on
	yield    kind = 'y' // release whatever is held, and go back into the queues
	dequeue  kind = 'd' // leave the queues, and release nothing
	raise    kind = 'f' // lift the fence counter, and check that the keys are held
	acquire  kind = 'a'
	grab     kind = 'g' // an acquire that writes every key and has not queued
)

func (k kind) acquires() bool { return k == acquire || k == grab }

// grants reports whether success gives the caller a right that replicas must know of.
func (k kind) grants() bool { return k == renew || k.acquires() }

// A status is the script's answer to an op.
type status int64

const (
	succeeded   status = iota
	refused            // a key is taken; for a renewal or release, it is not held
	unannounced        // a key is taken, and no message may say when that ends
	tooYoung           // the node restarted too recently to vote
)

// An op is one operation on a claim. Its sender fills in the first group of fields,
// and may read the second once the op has come back on done.
type op struct {
	kind     kind
	claim    *claim
	server   *server
	began    time.Time
	patience int64 // milliseconds for which to believe that the client lives; 0 not to queue
	ticket   int64 // the place in the queues; also a result
	fence    int64 // in a quorum, the least that the counter must be; also a result
	done     chan<- *op
	awaited  bool // its sender has nothing else to do, and may be made to carry it

	lane       *lane // the last that it took; nil if there was none
	err        error
	status     status
	holderLeft time.Duration // for the first in a queue, how long the blocker has left
	replicas   int           // how many had to acknowledge
	sends      int           // how often the op may have run

	retries int
	next    atomic.Pointer[op] // what to send when this op is over; itself once it is
}

// send starts o. Its done channel, if it has one, must have room for it.
func (o *op) send() {
	o.server.outstanding.Add(1)
	o.server.route(o)
}

// sendAfter starts o once prior, which may be nil, is over, so that they cannot overtake
// each other on two connections. If prior has not left yet, it never will.
func (o *op) sendAfter(prior *op) {
	o.server.outstanding.Add(1)
	if prior == nil || !prior.next.CompareAndSwap(nil, o) {
		o.server.route(o)
	}
}

func (o *op) superseded() bool { return o.next.Load() != nil }

func (o *op) finish() {
	s, done := o.server, o.done
	if next := o.next.Swap(o); next != nil {
		s.route(next)
	}
	if done != nil {
		done <- o
	}
	if s.outstanding.Add(-1) == 0 {
		signal(s.drained)
	}
}

// certainlyLost tells a key that was gone from one that an earlier send of this release freed.
func (o *op) certainlyLost() bool {
	return o.err == nil && o.status == refused && (o.kind == renew || o.sends == 1)
}

// signal leaves a wake-up in ch, unless one is there already.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
