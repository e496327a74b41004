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

// A library opens a client of the servers at addrs, which is closed when the test ends.
type library struct {
	name string
	open func(t *testing.T, addrs []string) locker
}

const retry = time.Millisecond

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

func (p pipelining) dial(t *testing.T, addr string) redis.UniversalClient {
	rdb := dial(t, addr)
	if p.options == nil {
		return rdb
	}
	pipeliner, err := rdb.AutoPipelineWithOptions(p.options)
	must(t, err)
	return pipeliner
}

func openRuntime(t *testing.T, addrs []string) locker {
	if len(addrs) == 1 {
		client, err := lockrt.New(dial(t, addrs[0]))
		must(t, err)
		return runtimeLocker(t, client)
	}
	var nodes []*redis.Client
	for _, addr := range addrs {
		nodes = append(nodes, dial(t, addr))
	}
	client, err := lockrt.NewQuorum(nodes)
	must(t, err)
	return runtimeLocker(t, client)
}

func runtimeLocker(t *testing.T, client *lockrt.Client) locker {
	t.Cleanup(func() { must(t, client.Close()) })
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

func openRedsync(p pipelining, options ...redsync.Option) func(*testing.T, []string) locker {
	return func(t *testing.T, addrs []string) locker {
		var pools []redsyncredis.Pool
		for _, addr := range addrs {
			pools = append(pools, goredis.NewPool(p.dial(t, addr)))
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

func openRedislock(p pipelining, pause time.Duration) func(*testing.T, []string) locker {
	return func(t *testing.T, addrs []string) locker {
		client := redislock.New(p.dial(t, addrs[0]))
		options := &redislock.Options{RetryStrategy: redislock.LinearBackoff(pause)}
		return func(ctx context.Context, keys []string) (func() error, error) {
			lock, err := client.ObtainMulti(ctx, keys, 30*time.Second, options)
			return func() error { return lock.Release(context.Background()) }, err
		}
	}
}

func openRueidislock(option rueidislock.LockerOption) func(*testing.T, []string) locker {
	return func(t *testing.T, addrs []string) locker {
		option.ClientOption = rueidis.ClientOption{InitAddress: addrs}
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
