package runtime

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/redisstore"
	"github.com/lockvet/lockvet/internal/store"
)

// A Client takes locks in one store. It is safe for concurrent use, and a process
// should share one: concurrent calls travel to Redis together.
type Client struct {
	keeper   *keeper
	settings settings
	invalid  error // why the options given to With were refused
}

// New returns a client that keeps its locks in rdb: a single node, a Sentinel
// failover client or a Cluster client. It refuses a Ring, and a client that reads
// from replicas. It sends nothing until the first acquire.
func New(rdb redis.UniversalClient, opts ...Option) (*Client, error) {
	s, err := newSettings(opts)
	if err != nil {
		return nil, err
	}
	backend, err := redisstore.New(rdb, s.replicas)
	if err != nil {
		return nil, err
	}
	return newClient(backend, s), nil
}

// NewQuorum returns a client that holds a lock while a majority of nodes agree (Redlock).
// It needs three or more independent nodes, none a replica of another.
//
// A node does not vote until it has been up for the client's lease, in case it has
// forgotten a lock. So all clients of the nodes need the same lease, and [Client.With]
// can shorten it but not lengthen it.
func NewQuorum(nodes []*redis.Client, opts ...Option) (*Client, error) {
	s, err := newSettings(opts)
	if err != nil {
		return nil, err
	}
	if s.replicas > 0 {
		return nil, store.Invalidf("a quorum does not wait for replicas")
	}
	backend, err := redisstore.NewQuorum(nodes, s.nodeTimeout, s.lease)
	if err != nil {
		return nil, err
	}
	return newClient(backend, s), nil
}

// NewWithStore is how this module's other stores, such as package zookeeper, make
// their clients. Applications call those packages instead.
func NewWithStore(backend store.Store, opts ...Option) (*Client, error) {
	if backend == nil {
		return nil, store.Invalidf("nil store")
	}
	s, err := newSettings(opts)
	if err != nil {
		return nil, err
	}
	return newClient(backend, s), nil
}

func newClient(backend store.Store, s settings) *Client {
	return &Client{keeper: &keeper{store: backend, prefix: s.prefix, closing: make(chan struct{})}, settings: s}
}

// With returns a view of c with other options, for one call or to keep. It shares
// everything else with c, so closing either closes both. If an option is refused,
// every acquire through the view says so.
func (c *Client) With(opts ...Option) *Client {
	if c == nil {
		return nil
	}
	view := *c
	if err := view.settings.apply(opts); err != nil {
		view.invalid = err
	} else if view.settings.clientSettings != c.settings.clientSettings {
		view.invalid = store.Invalidf("the order, prefix, replicas and node timeout are set when the client is made, not by With")
	}
	return &view
}

// Close fails waiting and later acquires with [ErrClosed], and stops renewing. It frees
// no key, since work may still be running under it: a lease that is still held can be
// released, and is otherwise lost when it expires. The Redis client stays open.
// A second Close returns ErrClosed.
func (c *Client) Close() error {
	if c == nil || c.keeper == nil {
		return errNoClient
	}
	return c.keeper.close()
}

// Lock waits for key. If ctx comes from a lease that holds key, Lock re-enters it.
func (c *Client) Lock(ctx context.Context, key string) (*Lease, error) {
	return c.acquire(ctx, KeySet{Write: []string{key}}, false)
}

// TryLock is like [Client.Lock], but fails with [ErrTaken] rather than wait.
func (c *Client) TryLock(ctx context.Context, key string) (*Lease, error) {
	return c.acquire(ctx, KeySet{Write: []string{key}}, true)
}

// MultiLock waits for all of keys, and takes all or none. They may come in any order,
// and a repeated key counts once.
func (c *Client) MultiLock(ctx context.Context, keys ...string) (*Lease, error) {
	return c.acquire(ctx, KeySet{Write: keys}, false)
}

// TryMultiLock is like [Client.MultiLock], but fails with [ErrTaken] rather than wait.
func (c *Client) TryMultiLock(ctx context.Context, keys ...string) (*Lease, error) {
	return c.acquire(ctx, KeySet{Write: keys}, true)
}

// RLock waits to share key with other readers. It queues behind earlier writers.
func (c *Client) RLock(ctx context.Context, key string) (*Lease, error) {
	return c.acquire(ctx, KeySet{Read: []string{key}}, false)
}

// TryRLock is like [Client.RLock], but fails with [ErrTaken] rather than wait.
func (c *Client) TryRLock(ctx context.Context, key string) (*Lease, error) {
	return c.acquire(ctx, KeySet{Read: []string{key}}, true)
}

// A KeySet is keys to read and keys to write. A key in both is written.
type KeySet struct {
	Read  []string
	Write []string
}

// LockSet is [Client.MultiLock] for a mix of read and write keys.
func (c *Client) LockSet(ctx context.Context, keys KeySet) (*Lease, error) {
	return c.acquire(ctx, keys, false)
}

// TryLockSet is like [Client.LockSet], but fails with [ErrTaken] rather than wait.
func (c *Client) TryLockSet(ctx context.Context, keys KeySet) (*Lease, error) {
	return c.acquire(ctx, keys, true)
}

// Do runs fn under [Client.MultiLock] and releases when fn returns or panics. The
// context of fn ends with ctx or with the lease, which [FromContext] finds in it.
// Do returns the error of fn, joined with that of the release.
func (c *Client) Do(ctx context.Context, keys []string, fn func(ctx context.Context) error) (err error) {
	if fn == nil {
		return store.Invalidf("nil function")
	}
	lease, err := c.MultiLock(ctx, keys...)
	if err != nil {
		return err
	}
	defer func() {
		if released := lease.Release(ctx); released != nil && !errors.Is(released, ErrReleased) {
			err = errors.Join(err, released)
		}
	}()
	return fn(lease.bind(ctx))
}
