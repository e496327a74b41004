package runtime

import (
	"context"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// A Lease is the right to a set of keys, until it is released or lost.
// Its methods are safe for concurrent use.
type Lease struct {
	keeper *keeper
	values context.Context // the acquire's context
	outer  *Lease          // the lease that the acquire's context came from
	keys   []store.Key

	// These are set under keeper.mu, and do not change once the acquire has returned.
	grants     []*grant
	firstGrant [1]*grant // saves most leases an allocation
	own        grant     // for the keys that it did not re-enter
	relay      *relay    // nil if nobody watches

	// keeper.mu guards the rest.
	ctx      context.Context
	cancels  []context.CancelCauseFunc
	ended    error // why the lease is over
	released bool  // Release has been called, though a pin may be putting it off
	pins     int
}

// Keys returns the keys that the lease was taken for, each list in locking order.
func (l *Lease) Keys() KeySet {
	var set KeySet
	for _, key := range l.keys {
		if key.Read {
			set.Read = append(set.Read, key.Name)
		} else {
			set.Write = append(set.Write, key.Name)
		}
	}
	return set
}

// Fence returns a number greater than that of every earlier holder of key, or 0 if key
// is not one of the lease's write keys. A resource that remembers the greatest fence it
// has seen can refuse a stale holder. The number does not change when the lease ends.
func (l *Lease) Fence(key string) int64 {
	if i := indexOf(l.keys, key); i < 0 || l.keys[i].Read {
		return 0
	}
	for _, g := range l.grants {
		if i := indexOf(g.keys, key); i >= 0 {
			return g.hold.Fence(i)
		}
	}
	return 0
}

// Release ends the lease and frees its keys, except those that a re-entered lease still
// shares. It works whether or not the context has ended, and takes at most five seconds.
// It returns [ErrLost] if the lease had been lost, and [ErrReleased] when called again.
// After [ErrUnavailable] the keys expire by themselves.
//
// While a transaction is tied to the lease, Release returns at once and takes effect
// when the transaction ends.
func (l *Lease) Release(_ context.Context) error {
	if l == nil {
		return store.Invalidf("nil lease")
	}
	k := l.keeper
	k.mu.Lock()
	switch {
	case l.released:
		k.unlock()
		return ErrReleased
	case l.pins > 0:
		defer k.unlock()
		l.released = true
		return l.errLocked()
	}
	l.released = true
	return l.finishAndUnlock()
}

// finishAndUnlock ends the lease, unlocks keeper.mu, and frees the grants that no
// other lease shares, last taken first.
func (l *Lease) finishAndUnlock() error {
	err := l.errLocked()
	l.endLocked(ErrReleased)
	unused := make([]*grant, 0, 1)
	for i := len(l.grants) - 1; i >= 0; i-- {
		if g := l.grants[i]; l.keeper.leaveLocked(g, l) {
			unused = append(unused, g)
		}
	}
	l.keeper.unlock()

	for _, g := range unused {
		if failure := g.hold.Release(); failure != nil && err == nil {
			err = withKeys(failure, g.keys)
		}
	}
	if l.relay != nil {
		l.relay.end(err)
	}
	return err
}

// pin keeps the lease's keys until unpin is called, which may be done more than once.
// Meanwhile Release only takes note. If the outcome of the pinned work is not known,
// it may still be running, so the keys are neither renewed nor freed: they expire.
func (l *Lease) pin() (unpin func(outcomeKnown bool), err error) {
	k := l.keeper
	k.mu.Lock()
	defer k.unlock()
	if err := l.errLocked(); err != nil {
		return nil, err
	}
	l.pins++
	pinned := true
	return func(outcomeKnown bool) {
		k.mu.Lock()
		if !pinned {
			k.unlock()
			return
		}
		pinned = false
		l.pins--
		if !outcomeKnown {
			for _, g := range l.grants {
				g.renews, g.abandoned = false, true
			}
		}
		if l.pins > 0 || !l.released {
			k.unlock()
			return
		}
		// Release has long returned, so only the watcher can be told of a failure.
		_ = l.finishAndUnlock()
	}, nil
}

// err returns why the lease is over, or nil if it is not.
func (l *Lease) err() error {
	l.keeper.mu.Lock()
	defer l.keeper.unlock()
	return l.errLocked()
}

// errLocked reads the clock, because a process that was paused may get here before the timer does.
func (l *Lease) errLocked() error {
	for _, g := range l.grants {
		if l.ended == nil && time.Until(g.deadline) <= 0 {
			l.keeper.expireLocked(g)
		}
	}
	return l.ended
}

// endLocked reports whether the lease was live until now.
func (l *Lease) endLocked(cause error) bool {
	if l.ended != nil {
		return false
	}
	l.ended = cause
	for _, cancel := range l.cancels {
		cancel(cause)
	}
	l.cancels = nil
	return true
}
