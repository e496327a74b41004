package redisstore_test

import (
	"context"
	"flag"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"go.uber.org/goleak"

	"github.com/lockvet/lockvet/internal/redislayout"
	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run at once than there are cores.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	logging.Disable()
	goleak.VerifyTestMain(m)
}

// long is a lease that no test outlasts, so that an expiry cannot hide a key left behind.
var long = lockrt.WithLease(10 * time.Minute)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dial(t *testing.T, options *redis.Options) *redis.Client {
	rdb := redis.NewClient(options)
	t.Cleanup(func() { must(t, rdb.Close()) })
	return rdb
}

// startMiniredis returns a client of a miniredis whose keys expire in real time.
func startMiniredis(t *testing.T) *redis.Client {
	server := miniredis.RunT(t)
	var clock sync.WaitGroup
	t.Cleanup(clock.Wait)
	clock.Go(func() {
		// Sleeping between steps keeps this clock from ever running ahead.
		for t.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
			server.FastForward(10 * time.Millisecond)
		}
	})
	return dial(t, &redis.Options{Addr: server.Addr()})
}

func inspect(t *testing.T, rdb redis.UniversalClient, key string) redislayout.Lock {
	t.Helper()
	locks, err := redislayout.Inspect(context.Background(), rdb, key)
	must(t, err)
	return locks[0]
}

func storeOn(rdb redis.UniversalClient) storetest.Store {
	return storetest.Store{
		NewClient: func(_ *testing.T, opts ...lockrt.Option) (*lockrt.Client, error) { return lockrt.New(rdb, opts...) },
		Waiting:   func(t *testing.T, key string) int { return len(inspect(t, rdb, key).Waiters) },
	}
}

func quorumOn(nodes []*redis.Client) storetest.Store {
	return storetest.Store{
		NewClient: func(_ *testing.T, opts ...lockrt.Option) (*lockrt.Client, error) {
			// The default is for a machine that is not running a dozen tests.
			return lockrt.NewQuorum(nodes, append([]lockrt.Option{lockrt.WithNodeTimeout(2 * time.Second)}, opts...)...)
		},
		// A request waits once a majority has queued it.
		Waiting: func(t *testing.T, key string) (n int) {
			seen := map[string]int{}
			for _, node := range nodes {
				for _, waiter := range inspect(t, node, key).Waiters {
					if seen[waiter.Token]++; seen[waiter.Token] == len(nodes)/2+1 {
						n++
					}
				}
			}
			return n
		},
	}
}

// startVoters starts three nodes, and returns once they are old enough to vote.
func startVoters(t *testing.T) []*testserver.Redis {
	build := testserver.AnyRedis(t)
	nodes := []*testserver.Redis{build.Start(t), build.Start(t), build.Start(t)}
	awaitVotingAge(t, nodes[2])
	return nodes
}

func awaitVotingAge(t *testing.T, node *testserver.Redis) {
	testserver.Await(t, "a node's first lease to pass", func() bool {
		return statistic(t, node.Admin, "server", `uptime_in_seconds:(\d+)`) > int(storetest.Lease.Seconds())+1
	})
}

func clientsOf(t *testing.T, nodes []*testserver.Redis) (clients []*redis.Client) {
	for _, node := range nodes {
		clients = append(clients, node.Client(t))
	}
	return clients
}

// statistic returns the number that pattern captures in a section of INFO, or 0.
func statistic(t *testing.T, rdb *redis.Client, section, pattern string) int {
	t.Helper()
	info, err := rdb.Info(context.Background(), section).Result()
	must(t, err)
	match := regexp.MustCompile(pattern).FindStringSubmatch(info)
	if match == nil {
		return 0
	}
	n, err := strconv.Atoi(match[1])
	must(t, err)
	return n
}

// A rig is one node, which its scene's clients reach directly and proxied ones through a proxy.
type rig struct {
	*storetest.Scene
	node  *testserver.Redis
	proxy *testserver.Proxy
}

func newRig(t *testing.T, node *testserver.Redis) rig {
	return rig{storetest.NewScene(t, storeOn(node.Client(t))), node, testserver.StartProxy(t, node.Addr)}
}

func startRig(t *testing.T, config ...string) rig {
	t.Parallel()
	return newRig(t, testserver.AnyRedis(t).Start(t, config...))
}

// clientVia returns a client that shares the scene's keys, over another connection to Redis.
func clientVia(s *storetest.Scene, rdb redis.UniversalClient, opts ...lockrt.Option) *lockrt.Client {
	return storetest.NewScene(s.T, storeOn(rdb)).Client(opts...)
}

// proxied returns a client that has already connected and loaded the script.
func (r rig) proxied(opts ...lockrt.Option) *lockrt.Client {
	client := clientVia(r.Scene, dial(r.T, &redis.Options{Addr: r.proxy.Addr}), opts...)
	r.Release(r.Held(client.Lock(r.Ctx, "warm")))
	return client
}

func (r rig) do(args ...any) {
	r.Helper()
	must(r.T, r.node.Admin.Do(r.Ctx, args...).Err())
}

func (r rig) lock(key string) redislayout.Lock { return inspect(r.T, r.node.Admin, r.Stored(key)) }

func (r rig) awaitFree(key string) {
	r.Helper()
	testserver.Await(r, key+" to be freed", func() bool { return r.lock(key).Left == 0 })
}

func (r rig) scriptCalls() int {
	return statistic(r.T, r.node.Admin, "commandstats", `cmdstat_evalsha:calls=(\d+)`)
}

func (r rig) awaitSubscribers(n int) {
	r.Helper()
	testserver.Await(r, "subscriptions", func() bool { return len(r.node.Admin.PubSubChannels(r.Context(), "*").Val()) == n })
}
