package benchmarks

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
	redsyncredis "github.com/go-redsync/redsync/v4/redis"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"
	"github.com/redis/rueidis/rueidislock"

	lockrt "github.com/lockvet/lockvet/runtime"
)

// A locker takes keys, and returns the function that frees them.
type locker func(ctx context.Context, keys []string) (unlock func() error, err error)

// A library opens a client of the arena's servers, which is closed when the test ends.
type library struct {
	name string
	open func(t *testing.T, a arena) locker
}

const (
	retry = time.Millisecond
	// quorumLease is redsync's default expiry. New nodes abstain for as long.
	quorumLease = 8 * time.Second
)

// Pipelining costs a lone caller time, and no one form is best under every load,
// so each peer is tuned in several ways and the best result counts.
var (
	plain     = pipelining{"", nil}
	pipelined = pipelining{", pipelined", redis.DefaultBlockingAutoPipelineOptions()}
	duplex    = pipelining{", full duplex", &redis.AutoPipelineOptions{FullDuplex: true}}

	oneNodeLibraries = []library{
		{"runtime", openRuntime},
		{"redsync", openRedsync(plain)},
		tunedRedsync(plain), tunedRedsync(pipelined), tunedRedsync(duplex),
		// It has no default wait, so this is the retry of its own example.
		{"redislock", openRedislock(plain, 100*time.Millisecond)},
		tunedRedislock(plain), tunedRedislock(pipelined), tunedRedislock(duplex),
		{"rueidislock", openRueidislock(rueidislock.LockerOption{})},
		{"rueidislock, one key, NOLOOP", openRueidislock(rueidislock.LockerOption{KeyMajority: 1, NoLoopTracking: true})},
	}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dial(t *testing.T, addr string) *redis.Client {
	rdb := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { must(t, rdb.Close()) })
	return rdb
}

type pipelining struct {
	name    string
	options *redis.AutoPipelineOptions
}

// dial returns a client for each independent Redis of the arena.
func (p pipelining) dial(t *testing.T, a arena) (clients []redis.UniversalClient) {
	if a.cluster {
		cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: a.addrs})
		t.Cleanup(func() { must(t, cluster.Close()) })
		clients = append(clients, cluster)
	} else {
		for _, addr := range a.addrs {
			clients = append(clients, dial(t, addr))
		}
	}
	for i := 0; i < len(clients) && p.options != nil; i++ {
		pipeliner, err := clients[i].AutoPipelineWithOptions(p.options)
		must(t, err)
		clients[i] = pipeliner
	}
	return clients
}

func newRuntime(t *testing.T, a arena) (client *lockrt.Client) {
	var err error
	if clients := plain.dial(t, a); len(clients) == 1 {
		client, err = lockrt.New(clients[0])
	} else {
		var nodes []*redis.Client
		for _, rdb := range clients {
			nodes = append(nodes, rdb.(*redis.Client))
		}
		client, err = lockrt.NewQuorum(nodes, lockrt.WithLease(quorumLease))
	}
	must(t, err)
	t.Cleanup(func() { must(t, client.Close()) })
	return client
}

func openRuntimeReader(t *testing.T, a arena) locker {
	client := newRuntime(t, a)
	return func(ctx context.Context, keys []string) (func() error, error) {
		lease, err := client.LockSet(ctx, lockrt.KeySet{Read: keys})
		if err != nil {
			return nil, err
		}
		return func() error { return lease.Release(ctx) }, nil
	}
}

func openRuntime(t *testing.T, a arena) locker {
	client := newRuntime(t, a)
	return func(ctx context.Context, keys []string) (func() error, error) {
		lease, err := client.MultiLock(ctx, keys...)
		if err != nil {
			return nil, err
		}
		return func() error { return lease.Release(ctx) }, nil
	}
}

func tunedRedsync(p pipelining) library {
	return library{"redsync, 1 ms retry" + p.name,
		openRedsync(p, redsync.WithRetryDelay(retry), redsync.WithTries(math.MaxInt), redsync.WithFailFast(true))}
}

func openRedsync(p pipelining, options ...redsync.Option) func(*testing.T, arena) locker {
	return func(t *testing.T, a arena) locker {
		var pools []redsyncredis.Pool
		for _, rdb := range p.dial(t, a) {
			pools = append(pools, goredis.NewPool(rdb))
		}
		client := redsync.New(pools...)
		return oneByOne(func(ctx context.Context, key string) (func() error, error) {
			mutex := client.NewMutex(key, options...)
			return func() error {
				_, err := mutex.Unlock()
				return err
			}, mutex.LockContext(ctx)
		})
	}
}

func tunedRedislock(p pipelining) library {
	return library{"redislock, 1 ms retry" + p.name, openRedislock(p, retry)}
}

func openRedislock(p pipelining, pause time.Duration) func(*testing.T, arena) locker {
	return func(t *testing.T, a arena) locker {
		client := redislock.New(p.dial(t, a)[0])
		options := &redislock.Options{RetryStrategy: redislock.LinearBackoff(pause)}
		return func(ctx context.Context, keys []string) (func() error, error) {
			lock, err := client.ObtainMulti(ctx, keys, 30*time.Second, options)
			return func() error { return lock.Release(context.Background()) }, err
		}
	}
}

func openRueidislock(option rueidislock.LockerOption) func(*testing.T, arena) locker {
	return func(t *testing.T, a arena) locker {
		option.ClientOption = rueidis.ClientOption{InitAddress: a.addrs}
		client, err := rueidislock.NewLocker(option)
		must(t, err)
		t.Cleanup(client.Close)
		return oneByOne(func(ctx context.Context, key string) (func() error, error) {
			_, cancel, err := client.WithContext(ctx, key)
			return func() error {
				cancel()
				return nil
			}, err
		})
	}
}

// oneByOne makes a locker of a library that has no multi-lock, as its users must: in order.
func oneByOne(lock func(ctx context.Context, key string) (func() error, error)) locker {
	return func(ctx context.Context, keys []string) (func() error, error) {
		if len(keys) == 1 {
			return lock(ctx, keys[0])
		}
		unlocks := make([]func() error, 0, len(keys))
		unlockAll := func() (err error) {
			for _, unlock := range slices.Backward(unlocks) {
				err = errors.Join(err, unlock())
			}
			return err
		}
		for _, key := range slices.Sorted(slices.Values(keys)) {
			unlock, err := lock(ctx, key)
			if err != nil {
				return nil, errors.Join(err, unlockAll())
			}
			unlocks = append(unlocks, unlock)
		}
		return unlockAll, nil
	}
}
