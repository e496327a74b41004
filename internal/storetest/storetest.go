// Package storetest is the conformance suite: what a client must do on any store.
package storetest

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// Lease is the lease of the suite's clients.
const Lease = 2 * time.Second

// A Store is a running store under test.
type Store struct {
	// NewClient returns a new client with opts. The suite closes it.
	NewClient func(t *testing.T, opts ...lockrt.Option) (*lockrt.Client, error)
	// CrowdLease, if set, is the lease for tests that are about load and not time.
	// It is for a store so slow that their load would hold up renewals.
	CrowdLease time.Duration
	// Waiting returns how many requests are queued for a key, not counting its holders.
	Waiting func(t *testing.T, key string) int
}

// Run runs the suite as parallel subtests of t, which use keys of their own.
func Run(t *testing.T, store Store) {
	t.Helper()
	for name, test := range map[string]func(*Scene){
		"WritersExcludeEachOther":         writersExcludeEachOther,
		"AllKeysOrNone":                   allKeysOrNone,
		"OppositeOrdersDoNotDeadlock":     oppositeOrdersDoNotDeadlock,
		"AnyBytesAreAKey":                 anyBytesAreAKey,
		"FencesRise":                      fencesRise,
		"LiveHolderKeepsItsKeys":          liveHolderKeepsItsKeys,
		"HolderLearnsOfExpiryFirst":       holderLearnsOfExpiryFirst,
		"CloseFreesNothing":               closeFreesNothing,
		"CancelledContextFreesNothing":    cancelledContextFreesNothing,
		"WaiterThatLeavesLeavesNothing":   waiterThatLeavesLeavesNothing,
		"FirstComeFirstServed":            firstComeFirstServed,
		"MultiKeyWaiterIsNotStarved":      multiKeyWaiterIsNotStarved,
		"HolderPassesAWaiterThatAwaitsIt": holderPassesAWaiterThatAwaitsIt,
		"HolderPassesAgainstByteOrder":    holderPassesAgainstByteOrder,
		"ReentryKeepsKeyAndFence":         reentryKeepsKeyAndFence,
		"RandomRequestsAgreeWithAModel":   randomRequestsAgreeWithAModel,
		"ReadersShare":                    readersShare,
		"ReadersExpireOneByOne":           readersExpireOneByOne,
		"ReadersQueueBehindAWriter":       readersQueueBehindAWriter,
		"ReadAndWriteKeysMix":             readAndWriteKeysMix,
		"ReadersAndWritersNeverOverlap":   readersAndWritersNeverOverlap,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(NewScene(t, store))
		})
	}
}

// A Scene is one test's view of a store.
type Scene struct {
	*testing.T
	// Ctx ends after a time that only a hang can take.
	Ctx   context.Context
	store Store
}

// NewScene returns a scene whose clients keep their keys apart from other tests'.
func NewScene(t *testing.T, store Store) *Scene {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return &Scene{t, ctx, store}
}

// Stored returns the name under which the scene's clients store key.
func (s *Scene) Stored(key string) string { return s.Name() + "/" + key }

// Client returns a new client, which is closed when the test ends.
func (s *Scene) Client(opts ...lockrt.Option) *lockrt.Client {
	s.Helper()
	base := []lockrt.Option{lockrt.WithLease(Lease), lockrt.WithPrefix(s.Stored(""))}
	client, err := s.store.NewClient(s.T, slices.Concat(base, opts)...)
	s.Want(err, nil)
	s.Cleanup(func() { _ = client.Close() }) // the test may have closed it
	return client
}

// crowdClient is Client for a test that puts the store under load.
func (s *Scene) crowdClient(opts ...lockrt.Option) *lockrt.Client {
	s.Helper()
	return s.Client(append(opts, lockrt.WithLease(max(Lease, s.store.CrowdLease)))...)
}

// Want fails the test unless err matches want, which may be nil.
func (s *Scene) Want(err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Fatalf("got error %v, want %v", err, want)
	}
}

// Held fails the test unless an acquire succeeded. The lease is released when the test ends.
func (s *Scene) Held(lease *lockrt.Lease, err error) *lockrt.Lease {
	s.Helper()
	s.Want(err, nil)
	s.Cleanup(func() { _ = lease.Release(s.Ctx) }) // the test may have released or lost it
	return lease
}

// Taken fails the test unless a try found its keys taken.
func (s *Scene) Taken(_ *lockrt.Lease, err error) {
	s.Helper()
	s.Want(err, lockrt.ErrTaken)
}

// Release fails the test unless lease is released without an error.
func (s *Scene) Release(lease *lockrt.Lease) {
	s.Helper()
	s.Want(lease.Release(s.Ctx), nil)
}

// Free fails the test unless keys can be had, long before a forgotten lease would expire.
func (s *Scene) Free(client *lockrt.Client, keys ...string) {
	s.Helper()
	s.Release(s.Held(client.With(lockrt.WithMaxWait(Lease*2/3)).MultiLock(s.Ctx, keys...)))
}

// AwaitWaiting returns once n requests are queued for key.
func (s *Scene) AwaitWaiting(key string, n int) {
	s.Helper()
	testserver.Await(s, "the queue of "+key, func() bool { return s.store.Waiting(s.T, s.Stored(key)) == n })
}

// A Pending is an acquire that runs in the background.
type Pending struct {
	done  chan struct{}
	lease *lockrt.Lease
	err   error
}

// Start runs acquire in the background.
func Start(acquire func() (*lockrt.Lease, error)) *Pending {
	p := &Pending{done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.lease, p.err = acquire()
	}()
	return p
}

// Queue starts a MultiLock, and returns once it has joined the queue of its first key.
func (s *Scene) Queue(ctx context.Context, client *lockrt.Client, keys ...string) *Pending {
	s.Helper()
	return s.QueueAt(keys[0], func() (*lockrt.Lease, error) { return client.MultiLock(ctx, keys...) })
}

// QueueAt starts acquire, and returns once it has joined the queue of key.
func (s *Scene) QueueAt(key string, acquire func() (*lockrt.Lease, error)) *Pending {
	s.Helper()
	ahead := s.store.Waiting(s.T, s.Stored(key))
	p := Start(acquire)
	s.AwaitWaiting(key, ahead+1)
	return p
}

// Result waits for the acquire.
func (p *Pending) Result() (*lockrt.Lease, error) {
	<-p.done
	return p.lease, p.err
}

// Err waits for the acquire, and returns its error.
func (p *Pending) Err() error {
	<-p.done
	return p.err
}

// Waiting reports whether the acquire has not returned yet.
func (p *Pending) Waiting() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}
