package runtime

import (
	"fmt"
	"time"

	"github.com/lockvet/lockvet/internal/keyclass"
	"github.com/lockvet/lockvet/internal/store"
)

const (
	defaultLease = 30 * time.Second
	// defaultMaxWait outlasts the default lease of a holder that has crashed.
	defaultMaxWait     = time.Minute
	defaultNodeTimeout = 250 * time.Millisecond

	// A shorter lease would be spent by the margin for drift and one round trip.
	minLease = 100 * time.Millisecond
	maxLease = 24 * time.Hour
)

// An Option configures a client when it is made. Unless it says otherwise, it can
// also be given to [Client.With].
type Option func(*settings) error

type settings struct {
	clientSettings
	lease   time.Duration
	fixed   bool
	maxWait time.Duration // zero: the context's deadline, or else defaultMaxWait
	maxKeys int

	observers []Observer
	shedder   *shedder // may be nil
}

// clientSettings cannot differ between the calls of one client.
type clientSettings struct {
	order       *keyclass.Order
	prefix      string
	replicas    int // negative: every replica seen
	nodeTimeout time.Duration
}

func newSettings(opts []Option) (settings, error) {
	s := settings{
		clientSettings: clientSettings{order: keyclass.Default, replicas: -1, nodeTimeout: defaultNodeTimeout},
		lease:          defaultLease,
		maxKeys:        keyclass.DefaultMaxKeys,
	}
	err := s.apply(opts)
	return s, err
}

func (s *settings) apply(opts []Option) error {
	for _, opt := range opts {
		if opt == nil {
			return store.Invalidf("nil option")
		}
		if err := opt(s); err != nil {
			return err
		}
	}
	return nil
}

// WithLease sets how long the keys of a crashed holder stay locked: 30 seconds by
// default, from 100 milliseconds to a day. A live holder renews every third of it.
func WithLease(d time.Duration) Option { return leaseOption(d, false) }

// WithFixedLease sets a lease that is never renewed: it is lost after d.
func WithFixedLease(d time.Duration) Option { return leaseOption(d, true) }

func leaseOption(d time.Duration, fixed bool) Option {
	return func(s *settings) error {
		if d < minLease || d > maxLease {
			return store.Invalidf("a lease of %v is not between %v and %v", d, minLease, maxLease)
		}
		s.lease, s.fixed = d.Truncate(time.Millisecond), fixed
		return nil
	}
}

// WithMaxWait bounds every wait, which then fails with [ErrTimeout]. Without it a wait
// lasts until the context's deadline, or for a minute if there is none.
func WithMaxWait(d time.Duration) Option {
	return func(s *settings) error {
		if d <= 0 {
			return store.Invalidf("a wait of %v is not positive; use TryLock not to wait", d)
		}
		s.maxWait = d
		return nil
	}
}

// WithMaxKeys sets how many keys a caller may hold at once: 5 by default, at most 250.
func WithMaxKeys(n int) Option {
	return func(s *settings) error {
		if n < 1 || n > store.MaxKeys {
			return store.Invalidf("a limit of %d keys is not between 1 and %d", n, store.MaxKeys)
		}
		s.maxKeys = n
		return nil
	}
}

// A Class is a kind of resource. A key belongs to it if one of the key's segments
// is among Words, or is Name when there are no Words.
type Class struct {
	Name  string
	Words []string
}

// WithOrder replaces the default classes (funds, asset, stock, coupon, activity) with
// a project's own, first to last. All clients that share keys need the same order.
// It cannot be given to [Client.With].
func WithOrder(classes ...Class) Option {
	return func(s *settings) error {
		declared := make([]keyclass.Class, len(classes))
		for i, class := range classes {
			declared[i] = keyclass.Class(class)
		}
		order, err := keyclass.NewOrder(declared)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		s.order = order
		return nil
	}
}

// WithPrefix stores every key under prefix, which plays no part in its class.
// It cannot be given to [Client.With].
func WithPrefix(prefix string) Option {
	return func(s *settings) error {
		s.prefix = prefix
		return nil
	}
}

// WithReplicas sets how many Redis replicas must acknowledge a grant or a renewal.
// The default is the most that the client has ever seen online. Zero turns the check
// off, and lets a failover make two holders. It cannot be given to [Client.With].
func WithReplicas(n int) Option {
	return func(s *settings) error {
		if n < 0 {
			return store.Invalidf("%d replicas", n)
		}
		s.replicas = n
		return nil
	}
}

// WithNodeTimeout sets how long a quorum waits for any one node: 250 milliseconds by
// default. It cannot be given to [Client.With].
func WithNodeTimeout(d time.Duration) Option {
	return func(s *settings) error {
		if d <= 0 || d > store.CallTimeout {
			return store.Invalidf("a node timeout of %v is not positive and at most %v", d, store.CallTimeout)
		}
		s.nodeTimeout = d
		return nil
	}
}
