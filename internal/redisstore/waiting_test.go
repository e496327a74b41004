package redisstore_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/redislayout"
	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestWaiterSleepsAndIsGrantedByTheRelease(t *testing.T) {
	r := startRig(t)
	holder := r.Held(r.Client(long).Lock(r.Ctx, "k"))
	waiter := r.Queue(r.Ctx, r.Client(long), "k")
	r.awaitSubscribers(1)
	time.Sleep(100 * time.Millisecond)

	began, calls := time.Now(), r.scriptCalls()
	time.Sleep(2 * time.Second)
	if calls, most := r.scriptCalls()-calls, int(time.Since(began).Seconds())+3; calls > most {
		t.Errorf("the waiter made %d calls, want at most %d", calls, most)
	}

	queued := r.lock("k").Waiters[0].Token
	r.Release(holder)
	if holders := r.lock("k").Holders; len(holders) != 1 || holders[0] != queued {
		t.Errorf("after the release the holders are %q, want %q", holders, queued)
	}
	r.Held(waiter.Result())
	if left := r.lock("k").Left; left < time.Minute {
		t.Errorf("after a long wait the grant was not confirmed: it has %v left", left)
	}
}

func TestReservationBecomesALease(t *testing.T) {
	r := startRig(t)
	client := r.Client(long)
	holder := r.Held(client.Lock(r.Ctx, "k"))
	for range 2 { // the second waiter finds the subscription ready
		waiter := r.Queue(r.Ctx, client, "k")
		r.Release(holder)
		holder = r.Held(waiter.Result())
		r.awaitSubscribers(1)
	}
	testserver.Await(t, "the confirmation", func() bool { return r.lock("k").Left > time.Minute })
	r.Release(holder)
}

func TestLateGrantMessageGivesNoStaleLease(t *testing.T) {
	r := startRig(t)
	direct, client := r.Client(long), r.proxied(long)
	holder := r.Held(direct.Lock(r.Ctx, "k"))
	waiter := r.Queue(r.Ctx, client, "k")
	r.awaitSubscribers(1)

	r.proxy.DelayRequests(4 * time.Second) // longer than a reservation
	r.proxy.DelayReplies(4 * time.Second)
	r.Release(holder)
	rival := r.Queue(r.Ctx, direct, "k")
	var first, second *storetest.Pending
	testserver.Await(t, "a holder", func() bool {
		if first, second = rival, waiter; first.Waiting() {
			first, second = waiter, rival
		}
		return !first.Waiting()
	})
	r.proxy.Heal()
	lease := r.Held(first.Result())
	time.Sleep(1500 * time.Millisecond) // the message arrives
	if !second.Waiting() {
		t.Fatal("both have the key")
	}
	r.Release(lease)
	r.Held(second.Result())
}

func TestWaiterSurvivesACutSubscriptionAndARestart(t *testing.T) {
	r := startRig(t)
	client := r.Client(long)
	holder := r.Held(client.Lock(r.Ctx, "k"))
	waiter := r.Queue(r.Ctx, client, "k")
	r.awaitSubscribers(1)
	r.do("CLIENT", "KILL", "TYPE", "pubsub")
	r.Release(holder)
	r.Held(waiter.Result())

	waiter = r.Queue(r.Ctx, client, "k")
	r.node.RestartEmpty()
	r.Held(waiter.Result())
}

func TestIdleSubscriptionEndsAndStartsAgain(t *testing.T) {
	r := startRig(t)
	client := r.Client(long)
	holder := r.Held(client.Lock(r.Ctx, "k"))
	handOver := func() {
		waiter := r.Queue(t.Context(), client, "k")
		r.awaitSubscribers(1)
		r.Release(holder)
		holder = r.Held(waiter.Result())
	}
	handOver()
	r.awaitSubscribers(0) // half a minute
	handOver()
}

func TestWaitingWorksWithoutAccessToChannels(t *testing.T) {
	r := startRig(t, "user default on nopass ~* resetchannels +@all")
	client := r.Client(long)
	holder := r.Held(client.Lock(r.Ctx, "k"))
	waiter := r.Queue(r.Ctx, client, "k")
	r.Release(holder)
	r.Held(waiter.Result())
}

func TestWaitersOfADeadClientAreSkippedTogether(t *testing.T) {
	for name, die := range map[string]func(*testserver.Proxy){
		"connections closed": (*testserver.Proxy).Partition,
		"gone silent":        func(p *testserver.Proxy) { p.DelayRequests(time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			r := startRig(t)
			live, doomed := r.Client(long), r.proxied(long)
			holder := r.Held(live.Lock(r.Ctx, "k"))
			const waiters = 300 // at a reservation each, they would outlast the test
			for range waiters {
				storetest.Start(func() (*lockrt.Lease, error) { return doomed.Lock(r.Ctx, "k") })
			}
			r.AwaitWaiting("k", waiters)
			r.awaitSubscribers(1)
			last := r.Queue(r.Ctx, live, "k")
			die(r.proxy)
			r.Release(holder)
			r.Held(last.Result())
			r.proxy.Partition()
			r.proxy.Heal()
		})
	}
}

func TestOthersPassAWaiterThatDoesNotHeadAllItsQueues(t *testing.T) {
	r := startRig(t)
	client := r.Client(long)
	holder := r.Held(client.Lock(r.Ctx, "a"))
	first := r.Queue(r.Ctx, client, "a")
	both := r.Queue(r.Ctx, client, "a", "b")
	passer := r.Held(client.TryLock(r.Ctx, "b"))
	second := r.Queue(r.Ctx, client, "b")
	r.Release(passer)
	passer = r.Held(second.Result())

	r.Release(holder)
	holder = r.Held(first.Result())
	r.Release(passer)
	r.Taken(client.TryLock(r.Ctx, "b"))
	r.Release(holder)
	r.Held(both.Result())
}

func TestNestedCallersDoNotStarveAWaiter(t *testing.T) {
	r := startRig(t)
	client := r.Client(long)
	outer, last := r.Held(client.Lock(r.Ctx, "wallet:1")), r.Held(client.Lock(r.Ctx, "coupon:1"))
	waiter := r.Queue(r.Ctx, client, "stock:1", "coupon:1")
	r.Taken(client.TryLock(outer.Context(), "stock:1"))
	r.Release(last)
	r.Held(waiter.Result())
}

func TestSetNXClientsExcludeAndAreExcluded(t *testing.T) {
	r := startRig(t)
	client := r.Client(long)
	setNX := func() bool { return r.node.Admin.SetNX(r.Ctx, r.Stored("k"), "theirs", time.Hour).Val() }
	for _, lock := range []func(context.Context, string) (*lockrt.Lease, error){client.Lock, client.RLock} {
		if !setNX() {
			t.Fatal("the key is not free")
		}
		r.Taken(client.TryRLock(r.Ctx, "k"))
		waiter := r.QueueAt("k", func() (*lockrt.Lease, error) { return lock(r.Ctx, "k") })
		r.do("DEL", r.Stored("k")) // which announces nothing
		lease := r.Held(waiter.Result())
		if setNX() {
			t.Fatal("SET NX took a held key")
		}
		r.Release(lease)
	}
}

func TestStoredLayoutIsVersionOneAndAllOfItExpires(t *testing.T) {
	r := startRig(t)
	client, admin := r.Client(long), r.node.Admin
	lease := r.Held(client.LockSet(r.Ctx, lockrt.KeySet{Read: []string{"r"}, Write: []string{"w"}}))
	waiter := r.QueueAt("w", func() (*lockrt.Lease, error) {
		return client.LockSet(r.Ctx, lockrt.KeySet{Read: []string{"w"}, Write: []string{"r"}})
	})
	w, read := r.Stored("w"), r.Stored("r")
	token := admin.Get(r.Ctx, w).Val()
	id, _ := redislayout.ClientOf(token)
	entry := fmt.Sprintf("[lv1:%s#2 fwr %d:%s%d:%s]", id, len(read), read, len(w), w)
	for got, want := range map[string]string{
		token:                        "lv1:" + id + "#1",
		admin.Get(r.Ctx, read).Val(): "lv1:readers",
		fmt.Sprint(admin.ZRange(r.Ctx, "lockvet:1:r:"+read, 0, -1).Val()): "[" + token + "]",
		fmt.Sprint(admin.ZRange(r.Ctx, "lockvet:1:q:"+w, 0, -1).Val()):    entry,
		fmt.Sprint(admin.ZRange(r.Ctx, "lockvet:1:clients", 0, -1).Val()): "[" + id + "]",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if lock := r.lock("r"); !lock.Shared || len(lock.Holders) != 1 || len(lock.Waiters) != 1 || lock.Left <= 0 {
		t.Errorf("the read lock is decoded as %+v", lock)
	}
	for _, key := range admin.Keys(r.Ctx, "*").Val() {
		if admin.PTTL(r.Ctx, key).Val() <= 0 {
			t.Errorf("%q does not expire", key)
		}
	}

	r.Release(lease)
	r.Release(r.Held(waiter.Result()))
	r.Want(client.Close(), nil)
	r.awaitSubscribers(0)
	r.do("DEL", "lockvet:1:fence", "lockvet:1:clients")
	if left := admin.Keys(r.Ctx, "*").Val(); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}
