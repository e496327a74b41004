package redisstore_test

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestLostRepliesDoNoHarm(t *testing.T) {
	r := startRig(t)
	client := r.proxied(long)
	for _, keys := range []lockrt.KeySet{
		{Write: []string{"k"}}, {Write: []string{"k", "l"}}, {Read: []string{"k"}}, {Read: []string{"k"}, Write: []string{"l"}},
	} {
		lost := r.proxy.LoseReplyTo("evalsha")
		lease := r.Held(client.TryLockSet(r.Ctx, keys))
		<-lost
		if holders := r.lock("k").Holders; len(holders) != 1 {
			t.Fatalf("holders are %q", holders)
		}
		lost = r.proxy.LoseReplyTo("evalsha")
		r.Release(lease)
		<-lost
		r.Release(r.Held(r.Client().TryMultiLock(r.Ctx, "k", "l")))
	}
}

func TestWaiterWhoseReplyIsLostQueuesOnce(t *testing.T) {
	r := startRig(t)
	client := r.proxied(long)
	holder := r.Held(r.Client(long).Lock(r.Ctx, "k"))
	lost := r.proxy.LoseReplyTo("evalsha")
	waiter := r.Queue(r.Ctx, client, "k")
	<-lost
	r.awaitSubscribers(1)
	r.Release(holder)
	r.Release(r.Held(waiter.Result()))
	if lock := r.lock("k"); lock.Left != 0 || len(lock.Waiters) != 0 {
		t.Errorf("left behind: %+v", lock)
	}
}

func TestAcquireThatArrivesAfterItsReleaseIsRefused(t *testing.T) {
	r := startRig(t)
	client := r.proxied(long)
	deliver := make(chan struct{})
	r.proxy.DeliverLate("evalsha", deliver)
	r.Release(r.Held(client.Lock(r.Ctx, "k")))

	calls := r.scriptCalls()
	close(deliver)
	testserver.Await(t, "the late request", func() bool { return r.scriptCalls() > calls })
	r.Held(client.TryLock(r.Ctx, "k"))
}

func TestReleaseReportsAKeyThatWasTakenAway(t *testing.T) {
	r := startRig(t)
	lease := r.Held(r.Client(long).MultiLock(r.Ctx, "k", "l"))
	r.do("SET", r.Stored("k"), "usurper")
	r.Want(lease.Release(r.Ctx), lockrt.ErrLost)
	if !r.lock("k").Foreign || r.lock("l").Left != 0 {
		t.Errorf("after the release, k is %+v and l is %+v", r.lock("k"), r.lock("l"))
	}
}

func TestRenewalReportsAKeyThatWasTakenAway(t *testing.T) {
	r := startRig(t)
	lease := r.Held(r.Client().Lock(r.Ctx, "k"))
	r.do("SET", r.Stored("k"), "usurper")
	<-lease.Context().Done()
	r.Want(context.Cause(lease.Context()), lockrt.ErrLost)
	if left := r.lock("k").Left; left >= 0 {
		t.Errorf("the usurper's key was given %v to live", left)
	}
}

func TestFlushedScriptIsSentAgain(t *testing.T) {
	r := startRig(t)
	lease := r.Held(r.Client(long).Lock(r.Ctx, "k"))
	r.do("SCRIPT", "FLUSH")
	r.Release(lease)
	r.Free(r.Client(), "k")
}

func TestCancellationDoesNotWaitForRedis(t *testing.T) {
	r := startRig(t)
	// This client would wait for a reply for ever.
	client := clientVia(r.Scene, dial(t, &redis.Options{Addr: r.node.Addr, ReadTimeout: -1}), long)
	for range 20 { // enough for it to start carrying its own requests
		r.Release(r.Held(client.Lock(r.Ctx, "warm")))
	}
	calls := r.scriptCalls()
	r.node.Pause()
	ctx, cancel := context.WithTimeout(r.Ctx, 50*time.Millisecond)
	defer cancel()
	_, err := client.Lock(ctx, "k")
	r.Want(err, context.DeadlineExceeded)
	_, err = client.With(lockrt.WithMaxWait(500*time.Millisecond)).TryLock(r.Ctx, "l")
	r.Want(err, lockrt.ErrTimeout)
	r.Want(err, lockrt.ErrUnavailable)

	r.node.Resume()
	testserver.Await(t, "the late grants", func() bool { return r.scriptCalls() > calls+1 })
	r.Want(client.Close(), nil)
	r.Held(r.Client().TryMultiLock(r.Ctx, "k", "l"))
}

func TestGrantThatOutlivesItsCallerIsGivenBack(t *testing.T) {
	r := startRig(t)
	client := r.proxied(long)
	r.proxy.DelayReplies(time.Second)
	ctx, cancel := context.WithCancel(r.Ctx)
	caller := storetest.Start(func() (*lockrt.Lease, error) { return client.Lock(ctx, "k") })
	testserver.Await(t, "the grant", func() bool { return r.lock("k").Left > 0 })
	cancel()
	r.proxy.Heal()
	if lease, err := caller.Result(); err == nil {
		r.Release(lease) // the test was held up for longer than the reply
	}
	r.awaitFree("k")
}

func TestCutOffHolderLearnsBeforeAnotherHasTheKey(t *testing.T) {
	r := startRig(t)
	client := r.proxied()
	// The lease must be counted from the request, and not from this late reply.
	r.proxy.DelayReplies(storetest.Lease / 4)
	stale := r.Held(client.Lock(r.Ctx, "k"))
	r.proxy.Partition()
	r.Held(r.Client().Lock(r.Ctx, "k"))
	r.Want(stale.Context().Err(), context.Canceled)
	r.proxy.Heal()
	r.Want(stale.Release(r.Ctx), lockrt.ErrLost)
	r.Taken(client.TryLock(r.Ctx, "k"))
}

func TestUnreachableRedisIsUnavailable(t *testing.T) {
	r := startRig(t)
	client := r.proxied(long)
	lease := r.Held(client.Lock(r.Ctx, "k"))
	r.proxy.Partition()
	_, err := client.Lock(r.Ctx, "l")
	r.Want(err, lockrt.ErrUnavailable)
	r.Want(lease.Release(r.Ctx), lockrt.ErrUnavailable)
}

func TestFencesRiseAcrossARestartAndPastTheClock(t *testing.T) {
	r := startRig(t)
	client := r.Client()
	var last int64
	next := func(after string) {
		t.Helper()
		lease := r.Held(client.Lock(r.Ctx, "k"))
		if fence := lease.Fence("k"); fence <= last {
			t.Fatalf("after %s, fence %d follows %d", after, fence, last)
		}
		last = lease.Fence("k")
		r.Release(lease)
	}
	next("the start")
	r.node.RestartEmpty()
	next("an empty restart")
	r.do("SET", "lockvet:1:fence", 5)
	next("the counter fell back")

	const ahead = 48 * time.Hour
	last += ahead.Microseconds()
	r.do("SET", "lockvet:1:fence", last)
	next("the clock fell back")
	next("the clock fell back")
	if life := r.node.Admin.TTL(r.Ctx, "lockvet:1:fence").Val(); life < ahead {
		t.Errorf("the counter expires in %v, before the clock catches up", life)
	}
}
