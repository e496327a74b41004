package redisstore_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// A panel is three voting nodes, each behind a proxy. Its methods are about the key "k".
type panel struct {
	*storetest.Scene
	nodes   []*testserver.Redis
	proxies []*testserver.Proxy
}

func startPanel(t *testing.T) panel {
	t.Parallel()
	p := panel{nodes: startVoters(t)}
	var clients []*redis.Client
	for _, node := range p.nodes {
		proxy := testserver.StartProxy(t, node.Addr)
		p.proxies = append(p.proxies, proxy)
		clients = append(clients, dial(t, &redis.Options{Addr: proxy.Addr}))
	}
	store := quorumOn(clients)
	store.Waiting = quorumOn(clientsOf(t, p.nodes)).Waiting
	p.Scene = storetest.NewScene(t, store)
	return p
}

func (p panel) has(node int) bool {
	return len(inspect(p.T, p.nodes[node].Admin, p.Stored("k")).Holders) > 0
}

func (p panel) occupy(node int) {
	must(p.T, p.nodes[node].Admin.Set(p.Ctx, p.Stored("k"), "theirs", time.Hour).Err())
}

func (p panel) vacate(node int) {
	must(p.T, p.nodes[node].Admin.Del(p.Ctx, p.Stored("k")).Err())
}

func TestQuorumRefusesBadNodesAndLeases(t *testing.T) {
	p := startPanel(t)
	a, b := p.nodes[0].Client(t), p.nodes[1].Client(t)
	otherDB := dial(t, &redis.Options{Addr: p.nodes[0].Addr, DB: 1})
	for _, nodes := range [][]*redis.Client{nil, {a, b}, {a, b, nil}, {a, b, a}, {a, b, otherDB}} {
		_, err := lockrt.NewQuorum(nodes)
		p.Want(err, lockrt.ErrInvalid)
	}
	_, err := p.Client().With(lockrt.WithLease(storetest.Lease+time.Second)).Lock(p.Ctx, "k")
	p.Want(err, lockrt.ErrInvalid)

	// One node under two addresses must not outvote another.
	p.occupy(1)
	alias := dial(t, &redis.Options{Addr: p.proxies[0].Addr})
	_, err = storetest.NewScene(t, quorumOn([]*redis.Client{a, b, alias})).Client().TryLock(p.Ctx, "k")
	p.Want(err, lockrt.ErrInvalid)
}

func TestMinorityIsUndone(t *testing.T) {
	p := startPanel(t)
	p.occupy(0)
	p.occupy(1)
	client := p.Client()
	p.Taken(client.TryLock(p.Ctx, "k"))
	if p.has(2) {
		t.Error("a failed try kept its vote")
	}
	waiter := p.Queue(p.Ctx, client, "k")
	p.vacate(1)
	p.Held(waiter.Result())
}

func TestQuorumWorksWithoutOneNodeAndNotWithoutTwo(t *testing.T) {
	p := startPanel(t)
	client := p.Client(lockrt.WithNodeTimeout(500 * time.Millisecond))
	holder := p.Held(client.Lock(p.Ctx, "k"))
	waiter := p.Queue(p.Ctx, client, "k")
	testserver.Await(t, "every vote", func() bool { return p.has(0) && p.has(1) && p.has(2) })

	p.proxies[0].DropReplies(true)
	time.Sleep(storetest.Lease)
	p.Release(holder)
	holder = p.Held(waiter.Result())

	p.proxies[1].Partition()
	_, err := client.TryLock(p.Ctx, "l")
	p.Want(err, lockrt.ErrUnavailable)
	_, err = client.Lock(p.Ctx, "l")
	p.Want(err, lockrt.ErrUnavailable)
	<-holder.Context().Done()
	p.Want(context.Cause(holder.Context()), lockrt.ErrLost)
	p.proxies[0].Partition()
}

func TestQuorumFencesRiseWhenMajoritiesDiffer(t *testing.T) {
	p := startPanel(t)
	client := p.Client()
	// The first node's clock is an hour ahead.
	last := time.Now().Add(time.Hour).UnixMicro()
	must(t, p.nodes[0].Admin.Set(p.Ctx, "lockvet:1:fence", last, 0).Err())
	for _, absent := range []int{2, 0, 1} {
		p.proxies[absent].Partition()
		lease := p.Held(client.Lock(p.Ctx, "k"))
		if lease.Fence("k") <= last {
			t.Fatalf("without node %d, fence %d follows %d", absent, lease.Fence("k"), last)
		}
		last = lease.Fence("k")
		p.Release(lease)
		p.proxies[absent].Heal()
	}
}

// A node that did not vote may have voted for the next holder already, with a lower fence.
func TestQuorumWritesItsFenceBackToItsVoters(t *testing.T) {
	p := startPanel(t)
	must(t, p.nodes[0].Admin.Set(p.Ctx, "lockvet:1:fence", time.Now().Add(time.Hour).UnixMicro(), 0).Err())
	p.proxies[1].DelayRequests(100 * time.Millisecond)
	p.occupy(2)
	lease := p.Held(p.Client().LockSet(p.Ctx, lockrt.KeySet{Read: []string{"r"}, Write: []string{"k"}}))
	counter, err := strconv.ParseInt(strings.TrimPrefix(p.nodes[1].Admin.Get(p.Ctx, "lockvet:1:fence").Val(), "w"), 10, 64)
	must(t, err)
	if counter < lease.Fence("k") {
		t.Errorf("a voter's counter is %d, and the fence %d", counter, lease.Fence("k"))
	}
	if readers := inspect(t, p.nodes[1].Admin, p.Stored("r")).Holders; len(readers) != 1 {
		t.Errorf("after the write-back the readers are %q", readers)
	}
}

func TestQuorumFencesRiseWhenEveryNodeIsFlushed(t *testing.T) {
	p := startPanel(t)
	var last int64
	for range 5 {
		client := p.Client() // a new one, which knows no fence
		for range 3 {
			lease := p.Held(client.Lock(p.Ctx, "k"))
			if lease.Fence("k") <= last {
				t.Fatalf("fence %d follows %d", lease.Fence("k"), last)
			}
			last = lease.Fence("k")
			p.Release(lease)
		}
		p.Want(client.Close(), nil)
		for _, node := range p.nodes {
			must(t, node.Admin.FlushAll(p.Ctx).Err())
		}
	}
}

func TestRestartedNodeAbstainsForALease(t *testing.T) {
	p := startPanel(t)
	p.occupy(2)
	holder := p.Held(p.Client(lockrt.WithFixedLease(storetest.Lease)).TryLock(p.Ctx, "k"))
	testserver.Await(t, "the third node's refusal", func() bool { return p.nodes[2].Admin.Exists(p.Ctx, "lockvet:1:fence").Val() == 1 })
	time.Sleep(100 * time.Millisecond) // the fence's write-back may have overtaken the acquire
	p.vacate(2)
	p.nodes[1].RestartEmpty()
	// Two nodes now know nothing of the holder.
	p.Held(p.Client().Lock(p.Ctx, "k"))
	p.Want(holder.Context().Err(), context.Canceled)
}

func TestNewQuorumSaysWhyItCannotVote(t *testing.T) {
	t.Parallel()
	build := testserver.AnyRedis(t)
	s := storetest.NewScene(t, quorumOn(clientsOf(t, []*testserver.Redis{build.Start(t), build.Start(t), build.Start(t)})))
	_, err := s.Client(long).TryLock(s.Ctx, "k")
	if !errors.Is(err, lockrt.ErrUnavailable) || !strings.Contains(err.Error(), "less than a lease ago") {
		t.Errorf("got error %v", err)
	}
}

func TestLongHoldWinsBackAMissingVote(t *testing.T) {
	p := startPanel(t)
	p.occupy(2)
	lease := p.Held(p.Client().Lock(p.Ctx, "k"))
	p.vacate(2)
	testserver.Await(t, "the third vote", func() bool { return p.has(2) })
	p.proxies[0].Partition()
	time.Sleep(storetest.Lease)
	p.Release(lease)
}

func TestSplitVotesResolve(t *testing.T) {
	t.Parallel()
	nodes := startVoters(t)
	// Each client is near one node and far from the others, so each wins one vote at first.
	var contenders []*storetest.Pending
	start := make(chan struct{})
	for near := range nodes {
		var clients []*redis.Client
		for i, node := range nodes {
			proxy := testserver.StartProxy(t, node.Addr)
			if i != near {
				proxy.DelayRequests(20 * time.Millisecond)
			}
			clients = append(clients, dial(t, &redis.Options{Addr: proxy.Addr}))
		}
		s := storetest.NewScene(t, quorumOn(clients))
		client := s.Client()
		contenders = append(contenders, storetest.Start(func() (_ *lockrt.Lease, err error) {
			<-start
			for i := 0; i < 5 && err == nil; i++ {
				err = client.Do(s.Ctx, []string{"k"}, func(context.Context) error { return nil })
			}
			return nil, err
		}))
	}
	close(start)
	for _, contender := range contenders {
		must(t, contender.Err())
	}
}

func TestLateYieldCannotUndoALaterVote(t *testing.T) {
	p := startPanel(t)
	client := p.Client(lockrt.WithFixedLease(storetest.Lease))
	p.Free(client, "warm")
	p.occupy(0)
	p.occupy(1)
	deliver := make(chan struct{})
	p.proxies[2].DeliverLate("y\x01fw ", deliver) // in a plan that yields one key
	waiter := p.Queue(p.Ctx, client, "k")
	time.Sleep(300 * time.Millisecond)
	p.vacate(1)
	lease := p.Held(waiter.Result())
	close(deliver)
	time.Sleep(300 * time.Millisecond)
	if !p.has(2) && lease.Context().Err() == nil {
		t.Error("the holder is left with one vote")
	}
}
