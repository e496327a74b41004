package redisstore_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/redislayout"
	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestOnCluster(t *testing.T) {
	t.Parallel()
	testserver.EachRedis(t, func(t *testing.T, build testserver.RedisBuild) {
		t.Parallel()
		cluster := build.StartCluster(t)
		for name, test := range map[string]func(*storetest.Scene, *testserver.Cluster){
			"PartsAreRenewedWhileWaiting":      partsAreRenewedWhileWaiting,
			"LostPartIsTakenAgain":             lostPartIsTakenAgain,
			"WaiterKeepsItsPlaceForLaterParts": waiterKeepsItsPlaceForLaterParts,
			"WaiterListensAtItsKeysNode":       waiterListensAtItsKeysNode,
			"SlotMovesUnderALock":              slotMovesUnderALock,
			"EveryKeyIsDeclared":               everyKeyIsDeclared,
		} {
			t.Run(name, func(t *testing.T) { test(storetest.NewScene(t, storeOn(cluster.Client(t))), cluster) })
		}
	})
}

func queueForTwoSlots(s *storetest.Scene, client *lockrt.Client) (holder *lockrt.Lease, waiter *storetest.Pending) {
	holder = s.Held(client.Lock(s.Ctx, "{b}"))
	return holder, s.QueueAt("{b}", func() (*lockrt.Lease, error) { return client.MultiLock(s.Ctx, "{b}", "{a}") })
}

func partsAreRenewedWhileWaiting(s *storetest.Scene, _ *testserver.Cluster) {
	client := s.Client()
	holder, waiter := queueForTwoSlots(s, client)
	time.Sleep(storetest.Lease * 5 / 4)
	s.Taken(client.TryLock(s.Ctx, "{a}"))
	s.Release(holder)
	s.Release(s.Held(waiter.Result()))
}

func lostPartIsTakenAgain(s *storetest.Scene, cluster *testserver.Cluster) {
	client, admin := s.Client(), cluster.Client(s.T)
	holder, waiter := queueForTwoSlots(s, client)
	must(s.T, admin.Del(s.Ctx, s.Stored("{a}")).Err())
	time.Sleep(storetest.Lease / 10) // a part younger than this is not checked
	s.Release(holder)
	s.Release(s.Held(waiter.Result()))
}

func waiterKeepsItsPlaceForLaterParts(s *storetest.Scene, _ *testserver.Cluster) {
	client := s.Client(long)
	first, second := s.Held(client.Lock(s.Ctx, "{a}")), s.Held(client.Lock(s.Ctx, "{b}"))
	earlier := s.Queue(s.Ctx, client, "{a}", "{b}")
	later := s.Queue(s.Ctx, client, "{b}")
	s.Release(first)
	s.AwaitWaiting("{b}", 2)
	s.Release(second)
	s.Release(s.Held(earlier.Result())) // out of turn, this would time out
	s.Held(later.Result())
}

func waiterListensAtItsKeysNode(s *storetest.Scene, cluster *testserver.Cluster) {
	client := s.Client(long)
	for _, key := range []string{"{a}", "{b}", "{c}"} { // one on each shard
		node := cluster.Primaries[cluster.ShardOf(cluster.Slot(key))].Admin
		s.Held(client.Lock(s.Ctx, key))
		s.Queue(s.Ctx, client, key)
		id, _ := redislayout.ClientOf(node.Get(s.Ctx, s.Stored(key)).Val())
		testserver.Await(s, "a subscription at the node of "+key, func() bool {
			return node.PubSubNumSub(s.Ctx, redislayout.Channel(id)).Val()[redislayout.Channel(id)] == 1
		})
	}
}

func slotMovesUnderALock(s *storetest.Scene, cluster *testserver.Cluster) {
	client := s.Client(long)
	holder := s.Held(client.MultiLock(s.Ctx, "{m}1", "{m}2"))
	waiter := s.Queue(s.Ctx, client, "{m}1", "{m}2")
	var newcomer *storetest.Pending
	slot := cluster.Slot("{m}")
	cluster.MoveSlot(slot, (cluster.ShardOf(slot)+1)%3, func() {
		newcomer = storetest.Start(func() (*lockrt.Lease, error) { return client.TryLock(s.Ctx, "{m}3") })
		time.Sleep(100 * time.Millisecond)
	})
	s.Held(newcomer.Result())
	s.Taken(client.TryLock(s.Ctx, "{m}2"))
	s.Release(holder)
	if next := s.Held(waiter.Result()); next.Fence("{m}1") <= holder.Fence("{m}1") {
		s.Errorf("fence %d follows %d", next.Fence("{m}1"), holder.Fence("{m}1"))
	}
}

// Redis does not check this for keys of the same slot, but they would be missed while it moves.
func everyKeyIsDeclared(s *storetest.Scene, cluster *testserver.Cluster) {
	node := cluster.Primaries[cluster.ShardOf(cluster.Slot("{d}"))]
	conn, err := net.Dial("tcp", node.Addr)
	must(s.T, err)
	defer func() { must(s.T, conn.Close()) }()
	_, err = fmt.Fprint(conn, "MONITOR\r\n")
	must(s.T, err)
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, 1<<20)
	lines.Scan()

	client := s.Client(long)
	first, second := s.Held(client.RLock(s.Ctx, "{d}1")), s.Held(client.Lock(s.Ctx, "{d}2"))
	waiter := s.Queue(s.Ctx, client, "{d}1", "{d}2")
	s.Release(first)
	s.Release(second)
	s.Release(s.Held(waiter.Result()))
	must(s.T, node.Admin.Echo(s.Ctx, "over and out").Err())

	var call string
	checked, key := 0, regexp.MustCompile(`"(lockvet:1:\{|`+regexp.QuoteMeta(s.Stored(""))+`)[^"]*"`)
	for lines.Scan() && !strings.Contains(lines.Text(), "over and out") {
		if !strings.Contains(lines.Text(), " lua] ") {
			call = lines.Text()
			continue
		}
		for _, name := range key.FindAllString(lines.Text(), -1) {
			if checked++; !strings.Contains(call, name) {
				s.Errorf("%s is used by %s", name, call)
			}
		}
	}
	if checked == 0 {
		s.Error("MONITOR showed no key")
	}
}

func TestClusterFailoverKeepsHoldersAndTheReplicaCount(t *testing.T) {
	t.Parallel()
	cluster := testserver.AnyRedis(t).StartReplicatedCluster(t)
	s := storetest.NewScene(t, storeOn(cluster.Client(t)))
	shard := cluster.ShardOf(cluster.Slot(s.Stored("k")))
	survivesFailover(s, func() {
		cluster.Failover(shard)
		cluster.AwaitHealthy()
		cluster.Primaries[shard].AwaitReplicas(1)
	})

	client := s.Client(long)
	key := s.Stored("k") // as a tag, it puts another key in the same slot
	s.Held(client.Lock(s.Ctx, "{"+key+"}1"))
	cluster.Primaries[shard].Stop()
	cluster.Failover(shard)
	testserver.Await(t, "the client to reach the lone primary", func() bool {
		err := client.Do(s.Ctx, []string{"{" + key + "}2"}, func(context.Context) error { return nil })
		if err == nil {
			t.Fatal("a primary that has lost its replica granted a lock")
		}
		return errors.Is(err, lockrt.ErrNotReplicated)
	})
}
