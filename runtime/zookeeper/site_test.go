package zookeeper

import (
	"context"
	"errors"
	"io"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/go-zookeeper/zk"
	"go.uber.org/goleak"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A site is one test's root on a server.
type site struct {
	t      testing.TB
	server *testserver.ZooKeeper
	admin  *zk.Conn
	root   string
}

func newSite(t testing.TB, server *testserver.ZooKeeper) *site {
	t.Helper()
	admin, events, err := zk.Connect([]string{server.Addr}, time.Minute, zk.WithLogger(log.New(io.Discard, "", 0)))
	must(t, err)
	t.Cleanup(func() {
		admin.Close()
		for open := true; open; {
			_, open = <-events
		}
	})
	return &site{t: t, server: server, admin: admin, root: "/tests/" + strings.ReplaceAll(t.Name(), "/", "-")}
}

func (s *site) open(config Config, opts ...lockrt.Option) *lockrt.Client {
	s.t.Helper()
	if config.Root = s.root; config.Servers == nil {
		config.Servers = []string{s.server.Addr}
	}
	locks, err := New(config, opts...)
	must(s.t, err)
	s.t.Cleanup(func() { _ = locks.Close() }) // some tests close it
	return locks
}

func (s *site) openThroughProxy(config Config) (*lockrt.Client, *testserver.Proxy) {
	proxy := testserver.StartProxy(s.t, s.server.Addr)
	config.Servers = []string{proxy.Addr}
	return s.open(config), proxy
}

func (s *site) children(node string) []string {
	s.t.Helper()
	children, _, err := s.admin.Children(node)
	must(s.t, ignore(err, zk.ErrNoNode))
	return children
}

func (s *site) queue(key string) []string { return s.children(s.root + "/" + queueName(key)) }

func (s *site) awaitQueue(key string, length int) {
	s.t.Helper()
	testserver.Await(s.t, "the queue of "+key, func() bool { return len(s.queue(key)) == length })
}

func (s *site) lock(locks *lockrt.Client, keys ...string) *lockrt.Lease {
	s.t.Helper()
	lease, err := locks.MultiLock(context.Background(), keys...)
	must(s.t, err)
	s.t.Cleanup(func() { _ = lease.Release(context.Background()) }) // most tests release or lose it
	return lease
}

// lockAndRelease does so in the background.
func lockAndRelease(ctx context.Context, locks *lockrt.Client, keys ...string) <-chan error {
	done := make(chan error, 1)
	go func() { done <- locks.Do(ctx, keys, func(context.Context) error { return nil }) }()
	return done
}

func must(t testing.TB, err error) {
	t.Helper()
	wantErr(t, err, nil)
}

func wantErr(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}
