// Package store is the line between a lock service and the rest of the runtime.
// A store grants, renews and frees keys. Order, the key limit, re-entry, when to
// renew, and transactions are decided above it, once for every store.
package store

import (
	"context"
	"time"
)

// CallTimeout bounds a call that has no caller's deadline: a renewal, a release or a clean-up.
const CallTimeout = 5 * time.Second

// A Store grants keys. Its methods are safe for concurrent use.
type Store interface {
	// Acquire takes all of the request's keys or none. It returns promptly once ctx
	// ends, the deadline passes or Closing is closed, with the error that
	// [Request.Context] gives as its cause, and gives back a grant that arrives later.
	Acquire(ctx context.Context, req Request) (Hold, error)

	// Close is called once, after the last Acquire has returned. It frees no key:
	// the store keeps what its remaining holds need until they are released.
	Close() error
}

// A Hold is the keys of one request, granted. The runtime releases each hold exactly
// once: when its user is done, or else at its expiry. A store whose keys do not expire
// by themselves therefore needs no timer.
type Hold interface {
	// Fence returns the fence of the request's i'th key, which is a write key.
	Fence(i int) int64

	// Expiry returns the local time before which nobody else can have the keys, as of the
	// grant. It is counted from before a request was sent, and has no margin for drift.
	// It may be less than a lease away unless the request was Fixed.
	Expiry() time.Time

	// Renew extends the hold by a lease and returns its new expiry, within CallTimeout.
	// ErrLost is final; after any other error the runtime tries again.
	// Calls do not overlap each other, but one may overlap or follow Release.
	Renew() (time.Time, error)

	// Release frees the keys within CallTimeout. It returns ErrLost only if it is
	// certain that one of them was no longer held.
	Release() error
}

// A Key is a lock's name and the mode in which it is wanted.
type Key struct {
	Name string
	Read bool
}

// Nesting says what else the caller holds, so that a store can keep it from
// queueing behind a waiter who waits for it.
type Nesting uint8

const (
	// Outermost callers hold nothing.
	Outermost Nesting = iota
	// InOrder callers hold only keys that sort before all that they ask for.
	InOrder
	// OutOfOrder callers hold a key that sorts after one that they ask for.
	OutOfOrder
)

// MaxKeys is the most keys that a request can have.
const MaxKeys = 250

// A Request asks for keys.
type Request struct {
	Keys     []Key // at least one, distinct, in the global order; not to be changed
	Lease    time.Duration
	Fixed    bool // the hold will not be renewed
	Try      bool // fail with ErrTaken rather than wait
	Nesting  Nesting
	Deadline time.Time       // when to give up; zero leaves that to the context
	Closing  <-chan struct{} // closed when the client closes
}

// Context folds the request's deadline and Closing into ctx. The cause of its end
// is ErrTimeout, ErrClosed or the cause of ctx's.
func (r Request) Context(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	var timeout <-chan time.Time
	if !r.Deadline.IsZero() {
		timeout = time.After(time.Until(r.Deadline))
	}
	go func() {
		select {
		case <-timeout:
			cancel(ErrTimeout)
		case <-r.Closing:
			cancel(ErrClosed)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
