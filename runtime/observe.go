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
		all := s.ownObservers()
		all.list = append(slices.Clip(all.list), o)
		return nil
	}
}

// observers is everything that hears of a client's acquires.
type observers struct {
	settings *settings // for the order, which a later option may set
	list     []Observer
	shedder  *shedder
}

// ownObservers gives s a copy of its observers, so that a view's do not reach its client.
func (s *settings) ownObservers() *observers {
	own := &observers{}
	if shared, ok := s.observer.(*observers); ok {
		*own = *shared
	}
	own.settings, s.observer = s, own
	return own
}

func (o *observers) acquiring(ctx context.Context, keys []store.Key, try bool) (watcher, error) {
	attempt := Attempt{Keys: keyNames(keys), Class: o.classOf(keys)}
	r := &relay{}
	for _, observer := range o.list {
		if w := observer.Acquiring(ctx, attempt); w != nil {
			r.watchers = append(r.watchers, w)
		}
	}
	if o.shedder != nil && !try && !reenters(ctx, keys) {
		var err error
		if r.waited, err = o.shedder.admit(attempt.Keys); err != nil {
			err = withKeys(err, keys)
			r.failed(err, 0)
			return nil, err
		}
	}
	return r, nil
}

func (o *observers) classOf(keys []store.Key) string {
	order := o.settings.order
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = "other"
		if rank, ok := order.OfKey(key.Name); ok {
			names[i] = order.Classes()[rank].Name
		}
	}
	return strings.Join(slices.Compact(names), "+")
}

// A relay passes on a lease's events in the order that Watcher promises. They arrive
// from several goroutines, and a loss can overtake the news of the acquire.
type relay struct {
	watchers []Watcher
	waited   func(error) // tells the shedder; may be nil

	mu     sync.Mutex // guards the rest, and is held while watchers are called
	since  time.Time  // zero until the watchers know of the lease
	ended  bool
	endErr error
}

func (r *relay) failed(err error, wait time.Duration) { r.tellWait(wait, err) }

func (r *relay) tellWait(wait time.Duration, err error) {
	if r.waited != nil {
		r.waited(err)
	}
	for _, w := range r.watchers {
		w.Waited(wait, err)
	}
}

func (r *relay) acquired(_ *Lease, wait time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.since = time.Now()
	r.tellWait(wait, nil)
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

func (r *relay) lost(cause error) { r.end(cause) }

func (r *relay) released(_ time.Duration, err error) { r.end(err) }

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
