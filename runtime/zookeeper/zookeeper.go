// Package zookeeper keeps the runtime's locks in ZooKeeper 3.5 or later. Its clients
// have the same API as those on Redis.
package zookeeper

import (
	"cmp"
	"context"
	"errors"
	"net"
	"path"
	"strings"
	"time"

	"github.com/lockvet/lockvet/internal/store"
	lockrt "github.com/lockvet/lockvet/runtime"
)

const (
	defaultRoot           = "/lockvet"
	defaultSessionTimeout = 30 * time.Second
	minSessionTimeout     = 200 * time.Millisecond
	maxSessionTimeout     = 24 * time.Hour
)

// A Config says how to reach ZooKeeper. Only Servers is required.
type Config struct {
	// Servers holds the host and port of each member of the ensemble.
	Servers []string
	// Root is the node under which the locks live, "/lockvet" by default.
	Root string
	// SessionTimeout is how long the keys of a crashed holder stay locked, 30 seconds by
	// default. The servers may choose another. A lease is good for at most half of it.
	SessionTimeout time.Duration
	// Credentials, as "user:password", are sent by the digest scheme. Only that user
	// can then read or change the nodes that the client creates.
	Credentials string
	// Dial replaces the TCP dialer, for example with that of a [crypto/tls.Dialer].
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// New returns a client with a ZooKeeper session of its own, which ends once the client
// is closed and its leases are over. It waits for a server only to send Credentials.
func New(config Config, opts ...lockrt.Option) (*lockrt.Client, error) {
	backend, err := newStore(config)
	if err != nil {
		return nil, err
	}
	client, err := lockrt.NewWithStore(backend, opts...)
	if err != nil {
		return nil, errors.Join(err, backend.Close())
	}
	return client, nil
}

func (c *Config) complete() error {
	c.Root = cmp.Or(c.Root, defaultRoot)
	c.SessionTimeout = cmp.Or(c.SessionTimeout, defaultSessionTimeout)
	if c.Dial == nil {
		c.Dial = new(net.Dialer).DialContext
	}
	switch {
	case len(c.Servers) == 0:
		return store.Invalidf("no ZooKeeper servers")
	case !path.IsAbs(c.Root) || path.Clean(c.Root) != c.Root || c.Root == "/" || strings.ContainsFunc(c.Root, isUnprintable):
		return store.Invalidf("root %q is not a path of printable ASCII such as %q", c.Root, defaultRoot)
	case c.SessionTimeout < minSessionTimeout || c.SessionTimeout > maxSessionTimeout:
		return store.Invalidf("a session timeout of %v is not between %v and %v", c.SessionTimeout, minSessionTimeout, maxSessionTimeout)
	case c.Credentials != "" && !strings.Contains(c.Credentials, ":"):
		return store.Invalidf("credentials are not of the form user:password")
	}
	return nil
}

func isUnprintable(r rune) bool { return r < ' ' || r > '~' }
