package redisstore

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

const (
	// A waiter asks again this often even when it expects a message: that finds a lost
	// message or a dead holder, and tells Redis that the client lives.
	minCheckInterval = time.Second
	maxCheckInterval = 8 * time.Second
	// With many waiters the interval grows, to about a thousand checks a second in all.
	intervalPerWaiter = time.Millisecond

	// When no message can be expected, a waiter backs off between these.
	firstPollInterval = 5 * time.Millisecond
	maxPollInterval   = 250 * time.Millisecond
)

var (
	errNoReply = errors.New("no reply from Redis")
	errOverdue = errors.New("overdue")
)

// A waiter is what a goroutine needs to wait for ops and for messages.
type waiter struct {
	done     chan *op
	spare    *op // for the first op, which is most often the only one
	wake     chan struct{}
	recalled atomic.Bool // somebody needs one of the parts that it holds

	// The timer is left running from one wait to the next, so that most never touch it.
	timer    *time.Timer
	alarm    chan struct{}
	armedFor time.Time // zero if the alarm is not going to ring

	mail  *mailroom // nil until it has queued
	polls int
}

var waiters = sync.Pool{New: func() any {
	return &waiter{done: make(chan *op, 1), spare: new(op), wake: make(chan struct{}, 1), alarm: make(chan struct{}, 1)}
}}

func newWaiter() *waiter { return waiters.Get().(*waiter) }

// free must come after the mailroom has closed the waiter's claims.
func (w *waiter) free() {
	if w.mail != nil {
		w.mail.queued.Add(-1)
	}
	select {
	case <-w.wake:
	default:
	}
	w.mail, w.polls, *w.spare = nil, 0, op{}
	w.recalled.Store(false)
	waiters.Put(w)
}

// arm makes sure that the alarm rings no later than at, unless that is zero.
func (w *waiter) arm(at time.Time) {
	if at.IsZero() || !w.armedFor.IsZero() && !at.Before(w.armedFor) {
		return
	}
	w.armedFor = at
	if alarm := w.alarm; w.timer == nil {
		w.timer = time.AfterFunc(time.Until(at), func() { signal(alarm) })
	} else {
		w.timer.Reset(time.Until(at))
	}
}

// noRequest is for a wait that no caller can end.
var noRequest = &store.Request{}

// wait returns the next op from done, or nil for a signal on wake; either may be nil.
// It returns errOverdue at until, unless that is zero. Any other error ends the request.
func (w *waiter) wait(ctx context.Context, req *store.Request, until time.Time, done <-chan *op, wake <-chan struct{}) (*op, error) {
	if len(done) > 0 { // as after an errand
		return <-done, nil
	}
	late := errOverdue
	if !req.Deadline.IsZero() && (until.IsZero() || req.Deadline.Before(until)) {
		until, late = req.Deadline, store.ErrTimeout
	}
	for {
		w.arm(until)
		select {
		case o := <-done:
			return o, nil
		case <-wake:
			return nil, nil
		case <-w.alarm:
			w.armedFor = time.Time{}
			if !until.IsZero() && time.Until(until) <= 0 {
				return nil, late
			}
		case <-req.Closing:
			return nil, store.ErrClosed
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// reply waits for the one op that is out. An error ends the request.
func (w *waiter) reply(ctx context.Context, req *store.Request) error {
	_, err := w.wait(ctx, req, time.Time{}, w.done, nil)
	if err != nil {
		w.abandon()
	}
	return err
}

// newOp returns a blank op, which is the caller's only until the waiter is freed.
func (w *waiter) newOp() *op {
	if w.spare.claim != nil {
		return new(op)
	}
	return w.spare
}

// abandon lets go of what the op that is out may still use, so that it answers no later one.
func (w *waiter) abandon() { w.done, w.spare = make(chan *op, 1), new(op) }

// sleep waits until a message comes or pause is over. An error ends the request.
func (w *waiter) sleep(ctx context.Context, req *store.Request, pause time.Duration, wake <-chan struct{}) error {
	if _, err := w.wait(ctx, req, time.Now().Add(pause), nil, wake); !errors.Is(err, errOverdue) {
		return err
	}
	return nil
}

// queue counts the waiter among those that Redis has queued.
func (w *waiter) queue(mail *mailroom) {
	if w.mail == nil {
		w.mail = mail
		mail.queued.Add(1)
	}
}

func (m *mailroom) checkInterval() time.Duration {
	return min(max(minCheckInterval, time.Duration(m.queued.Load())*intervalPerWaiter), maxCheckInterval)
}

// patience returns for how many milliseconds s should believe that the client's waiters
// live. An odd number adds that s can see the subscription, which is not so once a slot has moved.
func (s *server) patience() int64 {
	patience := 3 * s.mail.checkInterval().Milliseconds() &^ 1
	if s.router == nil && s.lane.listener.listening.Load() {
		patience++
	}
	return patience
}

// pause returns how long a queued waiter may sleep. holderLeft is zero if it is not known.
func (w *waiter) pause(expectMessage bool, holderLeft time.Duration) time.Duration {
	pause := w.mail.checkInterval()
	if !expectMessage {
		backoff := min(firstPollInterval<<min(w.polls, 10), maxPollInterval)
		pause = min(pause, max(backoff, time.Duration(w.mail.queued.Load())*intervalPerWaiter))
		w.polls++
	}
	pause += rand.N(pause / 4)
	if holderLeft > 0 {
		pause = min(pause, holderLeft)
	}
	return pause
}
