package zookeeper

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestOnAServer(t *testing.T) {
	t.Parallel()
	server := testserver.StartZooKeeper(t)
	for name, test := range map[string]func(*testing.T, *site){
		"fence is the node's zxid":       fenceIsTheNodesZxid,
		"waiters watch one node each":    waitersWatchOneNodeEach,
		"only a holder hands over":       onlyAHolderHandsOver,
		"lease ends before the session":  leaseEndsBeforeTheSession,
		"waiter outlives its session":    waiterOutlivesItsSession,
		"server shortens the session":    serverShortensTheSession,
		"lost reply leaves no orphan":    lostReplyLeavesNoOrphan,
		"lost release is sent again":     lostReleaseIsSentAgain,
		"cancelled create is withdrawn":  cancelledCreateIsWithdrawn,
		"waiter yields to its holder":    waiterYieldsToItsHolder,
		"deleted node is a lost lease":   deletedNodeIsALostLease,
		"credentials keep others out":    credentialsKeepOthersOut,
		"close keeps a held key":         closeKeepsAHeldKey,
		"unreachable server is an error": unreachableServerIsAnError,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newSite(t, server))
		})
	}
}

func fenceIsTheNodesZxid(t *testing.T, s *site) {
	lease := s.lock(s.open(Config{}), "key")
	_, stat, err := s.admin.Get(s.root + "/key/" + s.queue("key")[0])
	must(t, err)
	if lease.Fence("key") != stat.Czxid || stat.EphemeralOwner == 0 {
		t.Fatalf("fence is %d for the node %+v", lease.Fence("key"), stat)
	}
}

func waitersWatchOneNodeEach(t *testing.T, s *site) {
	holder := s.lock(s.open(Config{}), "key")
	var waiters []<-chan error
	for range 4 {
		waiters = append(waiters, lockAndRelease(t.Context(), s.open(Config{}), "key"))
	}
	testserver.Await(t, "four nodes to have one watcher each", func() bool {
		// The answer lists each watched node, and under it the sessions that watch it.
		var watchers []int
		for _, entry := range strings.Split(s.server.Ask("wchp"), "\n/") {
			if strings.Contains("/"+entry, s.root+"/") {
				watchers = append(watchers, strings.Count(entry, "\t0x"))
			}
		}
		return slices.Equal(watchers, []int{1, 1, 1, 1})
	})
	must(t, holder.Release(t.Context()))
	for _, waiter := range waiters {
		must(t, <-waiter)
	}
}

func onlyAHolderHandsOver(t *testing.T, s *site) {
	locks := s.open(Config{})
	holder := s.lock(locks, "key")
	leaving, leave := context.WithCancel(t.Context())
	second := lockAndRelease(leaving, locks, "key")
	s.awaitQueue("key", 2)
	third := lockAndRelease(t.Context(), locks, "key")
	s.awaitQueue("key", 3)
	testserver.Await(t, "two watches", func() bool { return strings.Count(s.server.Ask("wchp"), s.root+"/") == 2 })
	leave()
	wantErr(t, <-second, context.Canceled)
	select {
	case err := <-third:
		t.Fatalf("the third got past the holder: %v", err)
	case <-time.After(100 * time.Millisecond):
	}
	must(t, holder.Release(t.Context()))
	must(t, <-third)
}

func leaseEndsBeforeTheSession(t *testing.T, s *site) {
	cutOff, proxy := s.openThroughProxy(Config{SessionTimeout: 3 * time.Second})
	stale := s.lock(cutOff, "key")
	proxy.Partition()
	next := s.lock(s.open(Config{}), "key")
	wantErr(t, stale.Context().Err(), context.Canceled)
	if next.Fence("key") <= stale.Fence("key") {
		t.Fatalf("fence %d follows %d", next.Fence("key"), stale.Fence("key"))
	}
	proxy.Heal()
	wantErr(t, stale.Release(t.Context()), lockrt.ErrLost)
	must(t, <-lockAndRelease(t.Context(), cutOff, "other"))
	must(t, next.Release(t.Context()))
}

func waiterOutlivesItsSession(t *testing.T, s *site) {
	holder := s.lock(s.open(Config{}), "key")
	locks, proxy := s.openThroughProxy(Config{SessionTimeout: 2 * time.Second})
	waiter := lockAndRelease(t.Context(), locks, "key")
	testserver.Await(t, "the watch", func() bool { return strings.Contains(s.server.Ask("wchp"), s.root) })
	proxy.Partition()
	s.awaitQueue("key", 1)
	proxy.Heal()
	s.awaitQueue("key", 2)
	must(t, holder.Release(t.Context()))
	must(t, <-waiter)
}

func serverShortensTheSession(t *testing.T, s *site) {
	locks := s.open(Config{SessionTimeout: time.Hour}) // the server allows two minutes
	must(t, <-lockAndRelease(t.Context(), locks.With(lockrt.WithFixedLease(50*time.Second)), "key"))
	wantErr(t, <-lockAndRelease(t.Context(), locks.With(lockrt.WithFixedLease(70*time.Second)), "key"), lockrt.ErrInvalid)
	s.awaitQueue("key", 0)
}

func lostReplyLeavesNoOrphan(t *testing.T, s *site) {
	// A reader keeps the queue in being, so that the lost request does create a node.
	reader, err := s.open(Config{}).RLock(t.Context(), "key")
	must(t, err)
	locks, proxy := s.openThroughProxy(Config{})
	lost := proxy.LoseReplyTo(s.root + "/key/" + readMark)
	lease, err := locks.RLock(t.Context(), "key")
	must(t, err)
	<-lost
	must(t, errors.Join(lease.Release(t.Context()), reader.Release(t.Context())))
	if left := s.queue("key"); len(left) > 0 {
		t.Fatalf("nodes are left: %q", left)
	}
}

func lostReleaseIsSentAgain(t *testing.T, s *site) {
	locks, proxy := s.openThroughProxy(Config{})
	for _, lose := range []func(string) <-chan struct{}{proxy.LoseRequest, proxy.LoseReplyTo} {
		lease := s.lock(locks, "key", "other")
		lost := lose(s.queue("key")[0])
		must(t, lease.Release(t.Context()))
		<-lost
		if left := slices.Concat(s.queue("key"), s.queue("other")); len(left) > 0 {
			t.Fatalf("nodes are left: %q", left)
		}
	}
}

func cancelledCreateIsWithdrawn(t *testing.T, s *site) {
	s.lock(s.open(Config{}), "key")
	locks, proxy := s.openThroughProxy(Config{})
	must(t, <-lockAndRelease(t.Context(), locks, "other"))
	proxy.DropReplies(true)
	ctx, cancel := context.WithCancel(t.Context())
	waiter := lockAndRelease(ctx, locks, "key")
	s.awaitQueue("key", 2)
	cancel()
	wantErr(t, <-waiter, context.Canceled)

	session := s.owner("key", 1)
	proxy.Heal()
	proxy.Cut()
	s.awaitQueue("key", 1)
	s.lock(locks, "other")
	if s.owner("other", 0) != session {
		t.Fatal("the node went only with its session")
	}
}

// owner returns the session of the node at a place in key's queue.
func (s *site) owner(key string, place int) int64 {
	queue := s.queue(key)
	i := slices.IndexFunc(queue, func(node string) bool { return len(blockers(queue, node)) == place })
	_, stat, err := s.admin.Get(s.root + "/" + key + "/" + queue[i])
	must(s.t, err)
	return stat.EphemeralOwner
}

func waiterYieldsToItsHolder(t *testing.T, s *site) {
	locks := s.open(Config{})
	holder := s.lock(locks, "stock:2")
	first := lockAndRelease(t.Context(), s.open(Config{}), "stock:1", "stock:2")
	s.awaitQueue("stock:2", 2)
	second := lockAndRelease(t.Context(), s.open(Config{}), "stock:1", "stock:2")
	s.awaitQueue("stock:1", 2)

	must(t, <-lockAndRelease(holder.Context(), locks, "stock:1"))
	must(t, errors.Join(holder.Release(t.Context()), <-first, <-second))
}

func deletedNodeIsALostLease(t *testing.T, s *site) {
	lease := s.lock(s.open(Config{}, lockrt.WithLease(3*time.Second)), "key", "other")
	must(t, s.admin.Delete(s.root+"/key/"+s.queue("key")[0], anyVersion))
	<-lease.Context().Done()
	wantErr(t, lease.Release(t.Context()), lockrt.ErrLost)
	s.awaitQueue("other", 0)
}

func credentialsKeepOthersOut(t *testing.T, s *site) {
	s.root = "/private"
	s.lock(s.open(Config{Credentials: "shop:secret"}), "key")
	_, err := s.open(Config{Credentials: "shop:secret"}).TryLock(t.Context(), "key")
	wantErr(t, err, lockrt.ErrTaken)
	_, err = s.open(Config{}).TryLock(t.Context(), "key")
	wantErr(t, err, zk.ErrNoAuth)
}

func closeKeepsAHeldKey(t *testing.T, s *site) {
	locks := s.open(Config{})
	lease := s.lock(locks, "key")
	must(t, locks.Close())
	_, err := s.open(Config{}).TryLock(t.Context(), "key")
	wantErr(t, err, lockrt.ErrTaken)
	must(t, lease.Release(t.Context()))
	s.awaitQueue("key", 0)
}

func unreachableServerIsAnError(t *testing.T, s *site) {
	locks, proxy := s.openThroughProxy(Config{})
	proxy.Partition()
	wantErr(t, <-lockAndRelease(t.Context(), locks, "key"), lockrt.ErrUnavailable)
}

func TestLeaseSurvivesARestart(t *testing.T) {
	t.Parallel()
	s := newSite(t, testserver.StartZooKeeper(t))
	holder := s.lock(s.open(Config{SessionTimeout: time.Minute}), "key")
	waiter := lockAndRelease(t.Context(), s.open(Config{}), "key")
	testserver.Await(t, "the watch", func() bool { return strings.Contains(s.server.Ask("wchp"), s.root) })
	s.server.Restart()
	must(t, errors.Join(holder.Release(t.Context()), <-waiter))
}

func TestBadConfig(t *testing.T) {
	servers := []string{"127.0.0.1:1"} // never dialled
	for _, config := range []Config{
		{},
		{Servers: servers, Root: "locks"},
		{Servers: servers, Root: "/locks/"},
		{Servers: servers, Root: "/a\x00"},
		{Servers: servers, SessionTimeout: -time.Second},
		{Servers: servers, Credentials: "secret"},
	} {
		_, err := New(config)
		wantErr(t, err, lockrt.ErrInvalid)
	}
}

func TestBlockers(t *testing.T) {
	queue := []string{"rC_0000000003", "wA_0000000001", "stranger", "wD_0000000004", "rB_0000000002", "rE_0000000005"}
	for own, want := range map[string][]string{
		"wA_0000000001": nil,
		"rC_0000000003": {"wA_0000000001"},
		"wD_0000000004": {"rC_0000000003", "wA_0000000001", "rB_0000000002"},
		"rE_0000000005": {"wD_0000000004", "wA_0000000001"},
	} {
		if got := blockers(queue, own); !slices.Equal(got, want) {
			t.Errorf("%s waits for %q, want %q", own, got, want)
		}
	}
	for _, worn := range []string{"wA_2147483647", "wA_-2147483648"} {
		if _, ok := sequenceOf(worn); ok {
			t.Errorf("%s was given a place", worn)
		}
	}
}
