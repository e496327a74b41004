package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// ErrShed means that an acquire was refused without being tried, because waits are too long.
var ErrShed = errors.New("lockvet: acquire shed under load")

var errSlowWait = errors.New("lockvet: wait passed the threshold")

// A Breaker is a circuit breaker in two steps, such as gobreaker's TwoStepCircuitBreaker.
type Breaker interface {
	// Allow refuses with an error, or returns a function that is called once with the outcome.
	Allow() (done func(failure error), err error)
}

// WithLoadShedding makes an acquire fail at once with [ErrShed] while another acquire of
// one of its keys, made with this option, has been waiting for longer than threshold.
// Tries and re-entries are never shed. It replaces an earlier [WithBreaker].
func WithLoadShedding(threshold time.Duration) Option {
	overdue := &overdueKeys{count: map[string]int{}}
	return shedOption(threshold, overdue.admit)
}

// WithBreaker makes an acquire fail at once with [ErrShed] when breaker refuses it.
// The breaker hears of a failure as soon as a wait passes threshold, times out, or
// finds the store unavailable. Tries and re-entries do not go through it.
// It replaces an earlier [WithLoadShedding].
func WithBreaker(threshold time.Duration, breaker Breaker) Option {
	if breaker == nil {
		return func(*settings) error { return store.Invalidf("nil breaker") }
	}
	return shedOption(threshold, func([]string) (ticket, error) {
		done, err := breaker.Allow()
		if err != nil {
			return ticket{}, fmt.Errorf("%w: %w", ErrShed, err)
		}
		return ticket{overdue: func() { done(errSlowWait) }, prompt: done, late: func() {}}, nil
	})
}

func shedOption(threshold time.Duration, allow func(keys []string) (ticket, error)) Option {
	return func(s *settings) error {
		if threshold <= 0 {
			return store.Invalidf("a threshold of %v is not positive", threshold)
		}
		s.shedder = &shedder{threshold, allow}
		return nil
	}
}

type shedder struct {
	threshold time.Duration
	allow     func(keys []string) (ticket, error)
}

// A ticket hears how a wait went: prompt if it ended within the threshold, and
// otherwise overdue at the threshold and late at its end.
type ticket struct {
	prompt        func(failure error)
	overdue, late func()
}

// admit returns the function to call when the wait has ended.
func (s *shedder) admit(keys []string) (waited func(error), err error) {
	t, err := s.allow(keys)
	if err != nil {
		return nil, err
	}
	overdue := sync.OnceFunc(t.overdue)
	timer := time.AfterFunc(s.threshold, overdue)
	return func(err error) {
		switch {
		case !timer.Stop():
			overdue() // to wait for the timer's call
			t.late()
		case errors.Is(err, ErrTimeout), errors.Is(err, ErrUnavailable), errors.Is(err, ErrNotReplicated):
			t.prompt(err)
		default:
			t.prompt(nil)
		}
	}, nil
}

type overdueKeys struct {
	mu    sync.Mutex // guards count
	count map[string]int
}

func (o *overdueKeys) admit(keys []string) (ticket, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if slices.ContainsFunc(keys, func(key string) bool { return o.count[key] > 0 }) {
		return ticket{}, ErrShed
	}
	return ticket{prompt: func(error) {}, overdue: func() { o.add(keys, 1) }, late: func() { o.add(keys, -1) }}, nil
}

func (o *overdueKeys) add(keys []string, n int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, key := range keys {
		if o.count[key] += n; o.count[key] == 0 {
			delete(o.count, key)
		}
	}
}

// reenters reports whether the leases that ctx comes from hold all of keys.
func reenters(ctx context.Context, keys []store.Key) bool {
	var held []store.Key
	for lease := FromContext(ctx); lease != nil; lease = lease.outer {
		if lease.err() == nil {
			held = append(held, lease.keys...)
		}
	}
	return !slices.ContainsFunc(keys, func(key store.Key) bool { return indexOf(held, key.Name) < 0 })
}
