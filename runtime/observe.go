package runtime

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// An Observer follows acquires, for metrics, traces or logs. It must be quick, and safe
// for concurrent use.
type Observer interface {
	// Acquiring is called for each acquire whose keys have passed the checks on order and number.
	Acquiring(ctx context.Context, attempt Attempt) Watcher
}

// An Attempt describes one acquire.
type Attempt struct {
	// Keys are in locking order, without the client's prefix. Do not change them.
	Keys []string
	// Class names the classes of the keys, as in "funds+stock", with "other" for keys
	// in none. Unlike a key, it has few values and so suits a metric's label.
	Class string
}

// A Watcher follows one attempt. Its methods are called one at a time.
type Watcher interface {
	// Waited is called first. After an error there are no more calls.
	Waited(wait time.Duration, err error)
	// Renewed reports each attempt at renewal.
	Renewed(err error)
	// Ended is called last, when the lease is lost or its release takes effect.
	Ended(hold time.Duration, err error)
}

// WithObserver adds an observer to those that the client has.
func WithObserver(o Observer) Option {
	return func(s *settings) error {
		if o == nil {
			return store.Invalidf("nil observer")
		}
		s.observers = append(slices.Clip(s.observers), o) // so that a view's do not reach its client
		return nil
	}
}

// watch tells the observers of an attempt, which the shedder may refuse.
// The relay is nil if there is nobody to tell.
func (s *settings) watch(ctx context.Context, keys []store.Key, try bool) (*relay, error) {
	if len(s.observers) == 0 && s.shedder == nil {
		return nil, nil
	}
	attempt := Attempt{Keys: keyNames(keys), Class: s.classOf(keys)}
	r := &relay{}
	for _, observer := range s.observers {
		if w := observer.Acquiring(ctx, attempt); w != nil {
			r.watchers = append(r.watchers, w)
		}
	}
	if s.shedder != nil && !try && !reenters(ctx, keys) {
		var err error
		if r.tellShedder, err = s.shedder.admit(attempt.Keys); err != nil {
			err = withKeys(err, keys)
			r.waited(0, err)
			return nil, err
		}
	}
	return r, nil
}

func (s *settings) classOf(keys []store.Key) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = "other"
		if rank, ok := s.order.OfKey(key.Name); ok {
			names[i] = s.order.Classes()[rank].Name
		}
	}
	return strings.Join(slices.Compact(names), "+")
}

// A relay passes on a lease's events in the order that Watcher promises. They arrive
// from several goroutines, and a loss can overtake the news of the acquire.
// None of its methods is called with the keeper's mutex held.
type relay struct {
	watchers    []Watcher
	tellShedder func(error) // may be nil

	mu     sync.Mutex // guards the rest, and is held while watchers are called
	since  time.Time  // zero until the watchers know of the lease
	ended  bool
	endErr error
}

func (r *relay) waited(wait time.Duration, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		r.since = time.Now()
	}
	if r.tellShedder != nil {
		r.tellShedder(err)
	}
	for _, w := range r.watchers {
		w.Waited(wait, err)
	}
	r.tellEndLocked()
}

func (r *relay) renewed(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.since.IsZero() && !r.ended {
		for _, w := range r.watchers {
			w.Renewed(err)
		}
	}
}

// end reports the first of a loss and a release.
func (r *relay) end(cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		r.ended, r.endErr = true, cause
		r.tellEndLocked()
	}
}

func (r *relay) tellEndLocked() {
	if !r.since.IsZero() && r.ended {
		hold := time.Since(r.since)
		for _, w := range r.watchers {
			w.Ended(hold, r.endErr)
		}
	}
}
