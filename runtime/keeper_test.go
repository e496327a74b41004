package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lockvet/lockvet/internal/store"
	"github.com/lockvet/lockvet/internal/storetest"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// A scriptedStore grants everything, and records when it is called, on a clock that the test controls.
type scriptedStore struct {
	began time.Time
	first time.Duration // how long a grant lasts; zero for the lease
	renew func() error  // nil to succeed

	mu       sync.Mutex
	renewals []time.Duration
	releases []time.Duration
	request  store.Request
}

func (s *scriptedStore) Close() error { return nil }

func (s *scriptedStore) Acquire(_ context.Context, req store.Request) (store.Hold, error) {
	s.request = req
	if s.first == 0 {
		return scriptedHold{s, req.Lease, time.Now().Add(req.Lease)}, nil
	}
	return scriptedHold{s, req.Lease, time.Now().Add(s.first)}, nil
}

func (s *scriptedStore) note(events *[]time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*events = append(*events, time.Since(s.began))
}

// wantTimes checks when calls came, in seconds.
func (s *scriptedStore) wantTimes(t *testing.T, events *[]time.Duration, want ...float64) {
	t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.EqualFunc(*events, want, func(d time.Duration, seconds float64) bool { return d.Seconds() == seconds }) {
		t.Errorf("calls came at %v, want %v", *events, want)
	}
}

type scriptedHold struct {
	store  *scriptedStore
	lease  time.Duration
	expiry time.Time
}

func (scriptedHold) Fence(int) int64     { return 1 }
func (h scriptedHold) Expiry() time.Time { return h.expiry }

func (h scriptedHold) Renew() (expiry time.Time, err error) {
	h.store.note(&h.store.renewals)
	expiry = time.Now().Add(h.lease)
	if h.store.renew != nil {
		err = h.store.renew()
	}
	return expiry, err
}

func (h scriptedHold) Release() error {
	h.store.note(&h.store.releases)
	return nil
}

func onScript(t *testing.T, backend *scriptedStore, test func(s *storetest.Scene, client *lockrt.Client)) {
	synctest.Test(t, func(t *testing.T) {
		backend.began = time.Now()
		s := storetest.NewScene(t, storetest.Store{})
		client, err := lockrt.NewWithStore(backend)
		s.Want(err, nil)
		test(s, client)
	})
}

// wantLoss checks that lease ends shortly before its keys expire.
func wantLoss(s *storetest.Scene, backend *scriptedStore, lease *lockrt.Lease, expiry time.Duration) {
	s.Helper()
	<-lease.Context().Done()
	s.Want(context.Cause(lease.Context()), lockrt.ErrLost)
	if at := time.Since(backend.began); at < expiry-2*time.Second || at > expiry-time.Second {
		s.Errorf("lost at %v, want between one and two seconds before %v", at, expiry)
	}
}

func TestRenewalComesEveryThirdUntilRelease(t *testing.T) {
	backend := &scriptedStore{}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		lease := s.Held(client.Lock(s.Ctx, "k"))
		time.Sleep(45 * time.Second)
		s.Release(lease)
		time.Sleep(time.Minute)
		backend.wantTimes(s.T, &backend.renewals, 10, 20, 30, 40)
		backend.wantTimes(s.T, &backend.releases, 45)
	})
}

func TestReservationIsConfirmedSoon(t *testing.T) {
	backend := &scriptedStore{first: 3 * time.Second}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		s.Held(client.Lock(s.Ctx, "k"))
		time.Sleep(15 * time.Second)
		backend.wantTimes(s.T, &backend.renewals, 0.3, 10.3)
	})
}

func TestGrantShorterThanTheLeaseIsRenewedInItsOwnTime(t *testing.T) {
	backend := &scriptedStore{first: 20 * time.Second}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		s.Held(client.Lock(s.Ctx, "k"))
		time.Sleep(10 * time.Second)
		backend.wantTimes(s.T, &backend.renewals, 5)
	})
}

func TestRenewalsThatAreNearlyDueGoTogether(t *testing.T) {
	backend := &scriptedStore{}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		for i := range 3 {
			s.Held(client.Lock(s.Ctx, fmt.Sprint(i)))
			time.Sleep(200 * time.Millisecond)
		}
		time.Sleep(11 * time.Second)
		backend.wantTimes(s.T, &backend.renewals, 10, 10, 10.4)
	})
}

func TestFixedLeaseEndsBeforeItsKeysDo(t *testing.T) {
	backend := &scriptedStore{}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		lease := s.Held(client.With(lockrt.WithFixedLease(30*time.Second)).Lock(s.Ctx, "k"))
		inner := s.Held(client.Lock(lease.Context(), "k"))
		wantLoss(s, backend, lease, 30*time.Second)
		s.Want(context.Cause(inner.Context()), lockrt.ErrLost)
		time.Sleep(time.Minute)
		s.Want(lease.Release(s.Ctx), lockrt.ErrLost)
		s.Want(inner.Release(s.Ctx), lockrt.ErrLost)
		backend.wantTimes(s.T, &backend.renewals)
		backend.wantTimes(s.T, &backend.releases, 30)
	})
}

func TestLeaseOutlivesAnOutage(t *testing.T) {
	backend := &scriptedStore{}
	backend.renew = func() error {
		if time.Since(backend.began) < 27*time.Second {
			return store.ErrUnavailable
		}
		return nil
	}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		lease := s.Held(client.Lock(s.Ctx, "k"))
		time.Sleep(time.Minute)
		s.Release(lease)
	})
}

func TestLeaseEndsOnTimeWhenRenewalFailsOrHangs(t *testing.T) {
	for _, renew := range []func() error{
		func() error { return errors.New("no route") },
		func() error {
			time.Sleep(19 * time.Second) // a yes that comes after the deadline
			return nil
		},
	} {
		backend := &scriptedStore{renew: renew}
		onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
			lease := s.Held(client.Lock(s.Ctx, "k"))
			wantLoss(s, backend, lease, 30*time.Second)
			time.Sleep(time.Minute)
			s.Want(lease.Release(s.Ctx), lockrt.ErrLost)
			backend.wantTimes(s.T, &backend.releases, 30)
		})
	}
}

func TestRenewalThatFindsTheKeyGoneEndsTheLease(t *testing.T) {
	backend := &scriptedStore{renew: func() error { return store.ErrLost }}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		lease := s.Held(client.Lock(s.Ctx, "k"))
		time.Sleep(11 * time.Second)
		s.Want(context.Cause(lease.Context()), lockrt.ErrLost)
		time.Sleep(10 * time.Second)
		// Its other keys may still be in use, so they wait for Release.
		backend.wantTimes(s.T, &backend.releases)
		s.Want(lease.Release(s.Ctx), lockrt.ErrLost)
		backend.wantTimes(s.T, &backend.renewals, 10)
		backend.wantTimes(s.T, &backend.releases, 21)
	})
}

func TestCloseStopsRenewal(t *testing.T) {
	backend := &scriptedStore{}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		lease := s.Held(client.Lock(s.Ctx, "k"))
		time.Sleep(15 * time.Second)
		s.Want(client.Close(), nil)
		wantLoss(s, backend, lease, 40*time.Second)
		backend.wantTimes(s.T, &backend.renewals, 10)
		backend.wantTimes(s.T, &backend.releases)
	})
}

func TestEveryWaitIsBounded(t *testing.T) {
	backend := &scriptedStore{}
	onScript(t, backend, func(s *storetest.Scene, client *lockrt.Client) {
		bound := func(ctx context.Context, client *lockrt.Client) time.Time {
			s.Release(s.Held(client.Lock(ctx, "k")))
			return backend.request.Deadline
		}
		if got := time.Until(bound(context.Background(), client)); got != time.Minute {
			s.Errorf("with no deadline the wait is %v", got)
		}
		if got := bound(s.Ctx, client); !got.IsZero() {
			s.Errorf("the context's deadline was replaced by %v", got)
		}
		if got := time.Until(bound(s.Ctx, client.With(lockrt.WithMaxWait(time.Second)))); got != time.Second {
			s.Errorf("with a bound of a second the wait is %v", got)
		}
	})
}
