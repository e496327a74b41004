package redisstore_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func onReplicated(t *testing.T, test func(r rig, replica *testserver.Redis)) {
	t.Parallel()
	testserver.EachRedis(t, func(t *testing.T, build testserver.RedisBuild) {
		t.Parallel()
		primary, replica := build.StartReplicated(t)
		test(newRig(t, primary), replica)
	})
}

func TestGrantThatNoReplicaHasIsUndone(t *testing.T) {
	onReplicated(t, func(r rig, replica *testserver.Redis) {
		replica.Pause()
		defer replica.Resume()
		// This is the client's first request, so it has yet to learn of the replica.
		_, err := r.Client(long).Lock(r.Ctx, "k")
		r.Want(err, lockrt.ErrNotReplicated)
		r.Held(r.Client(lockrt.WithReplicas(0)).TryLock(r.Ctx, "k"))
	})
}

func TestReplayedGrantStillNeedsItsReplica(t *testing.T) {
	onReplicated(t, func(r rig, replica *testserver.Redis) {
		client := r.proxied(long)
		replica.Pause()
		defer replica.Resume()
		for _, lock := range []func(context.Context, string) (*lockrt.Lease, error){client.Lock, client.RLock} {
			lost := r.proxy.LoseReplyTo("evalsha")
			_, err := lock(r.Ctx, "k")
			<-lost
			r.Want(err, lockrt.ErrNotReplicated)
		}
	})
}

func TestHandedOverGrantStillNeedsItsReplica(t *testing.T) {
	onReplicated(t, func(r rig, replica *testserver.Redis) {
		client := r.Client(long)
		holder := r.Held(client.Lock(r.Ctx, "k"))
		waiter := r.Queue(r.Ctx, client, "k")
		r.awaitSubscribers(1)
		replica.Pause()
		defer replica.Resume()
		r.Release(holder)
		r.Want(waiter.Err(), lockrt.ErrNotReplicated)
	})
}

func TestCutOffPrimaryGrantsAndRenewsNothing(t *testing.T) {
	onReplicated(t, func(r rig, replica *testserver.Redis) {
		client := r.Client()
		stale := r.Held(client.Lock(r.Ctx, "k"))
		replica.Promote()

		r.Held(clientVia(r.Scene, replica.Client(r.T)).Lock(r.Ctx, "k"))
		r.Want(stale.Context().Err(), context.Canceled)
		// By now the client has been told that there are no replicas.
		_, err := client.Lock(r.Ctx, "l")
		r.Want(err, lockrt.ErrNotReplicated)
	})
}

func TestReplicaThatJoinsLaterIsCounted(t *testing.T) {
	r := startRig(t)
	client := r.Client()
	r.Free(client, "k")
	replica := testserver.AnyRedis(t).Start(t)
	replica.Follow(r.node.Addr)
	r.node.AwaitReplicas(1)
	replica.Pause()
	defer replica.Resume()
	time.Sleep(1100 * time.Millisecond) // the count is good for a second
	_, err := client.Lock(r.Ctx, "k")
	r.Want(err, lockrt.ErrNotReplicated)
}

func TestReplicaIsRefused(t *testing.T) {
	onReplicated(t, func(r rig, replica *testserver.Redis) {
		for _, readOnly := range []string{"yes", "no"} {
			must(r.T, replica.Admin.ConfigSet(r.Ctx, "replica-read-only", readOnly).Err())
			_, err := clientVia(r.Scene, replica.Client(r.T)).Lock(r.Ctx, "k")
			r.Want(err, lockrt.ErrUnavailable)
		}
	})
}

func TestUnknownReplicaCountIsAnError(t *testing.T) {
	r := startRig(t, "user app on >secret ~* &* +@all -info")
	rdb := dial(t, &redis.Options{Addr: r.node.Addr, Username: "app", Password: "secret"})
	_, err := clientVia(r.Scene, rdb, long).Lock(r.Ctx, "k")
	r.Want(err, lockrt.ErrUnavailable)
	r.Held(clientVia(r.Scene, rdb, lockrt.WithReplicas(0)).Lock(r.Ctx, "k"))
}

// survivesFailover checks that a holder and a waiter carry on with the promoted replica.
func survivesFailover(s *storetest.Scene, failOver func()) {
	client := s.Client(long)
	holder := s.Held(client.Lock(s.Ctx, "k"))
	waiter := s.Queue(s.Ctx, client, "k")
	failOver()
	testserver.Await(s, "the client to follow", func() bool {
		lease, err := client.TryLock(s.Ctx, "k")
		if err == nil {
			s.Fatalf("the failover made two holders, with fences %d and %d", holder.Fence("k"), lease.Fence("k"))
		}
		return errors.Is(err, lockrt.ErrTaken)
	})
	s.Release(holder)
	if next := s.Held(waiter.Result()); next.Fence("k") <= holder.Fence("k") {
		s.Errorf("fence %d follows %d", next.Fence("k"), holder.Fence("k"))
	}
}

func TestSentinelFailoverKeepsHoldersAndWaiters(t *testing.T) {
	t.Parallel()
	sentinel := testserver.AnyRedis(t).StartSentinel(t)
	survivesFailover(storetest.NewScene(t, storeOn(sentinel.Client(t))), func() {
		sentinel.Failover()
		sentinel.Rejoin()
	})
}
