package benchmarks

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// A crowd puts one client into a steady state, and returns the function that ends it.
type crowd func(t *testing.T, node *testserver.Redis, client *lockrt.Client, n int) (disperse func())

// TestScale measures what many leases and many waiters cost while nothing changes hands.
// With -rounds, each state is watched for that many renewal periods.
func TestScale(t *testing.T) {
	fmt.Printf("\n| state | count | client memory each | Redis memory each | script calls/s | Redis CPU | time to end |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, state := range []struct {
		name  string
		crowd crowd
	}{
		{"leases", holders},
		{"waiters for one key", waiters(func(int) string { return "stock:hot" })},
		{"waiters for a key each", waiters(stockKey)},
	} {
		for _, n := range []int{1000, 10000} {
			t.Run(fmt.Sprint(n, " ", state.name), func(t *testing.T) { watch(t, state.name, state.crowd, n) })
		}
	}
}

func watch(t *testing.T, name string, gather crowd, n int) {
	node := testserver.AnyRedis(t).Start(t)
	client, err := lockrt.New(dial(t, node.Addr))
	must(t, err)
	defer func() { must(t, client.Close()) }()
	holders(t, node, client, 1)() // load the script

	redisMemory := func() float64 { return statistic(t, node.Admin, "memory", `used_memory:(\d+)`) }
	clientBefore, redisBefore := clientMemory(), redisMemory()
	disperse := gather(t, node, client, n)
	time.Sleep(time.Duration(min(*rounds, 1)) * time.Second) // so that the window ends between renewals
	window := time.Duration(*rounds) * 10 * time.Second
	before := nodeArena(node).usage(t)
	time.Sleep(window)
	after := nodeArena(node).usage(t)
	clientEach, redisEach := (clientMemory()-clientBefore)/float64(n), (redisMemory()-redisBefore)/float64(n)

	began := time.Now()
	disperse()
	if *rounds > 0 {
		fmt.Printf("| %s | %d | %.0f B | %.0f B | %.0f | %.1f%% | %.2f s |\n", name, n, clientEach, redisEach,
			(after.scripts-before.scripts)/window.Seconds(), 100*float64(after.cpu-before.cpu)/float64(window), time.Since(began).Seconds())
	}
	if left := node.Admin.DBSize(t.Context()).Val(); left > 2 {
		t.Errorf("%d keys are left besides the fence counter and the list of clients", left-2)
	}
}

func clientMemory() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only moves pooled objects aside
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

func stockKey(i int) string { return fmt.Sprint("stock:", i) }

// inParallel calls f for each i below n, from a few goroutines.
func inParallel(t *testing.T, n int, f func(i int) error) {
	const workers = 64
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for i := w; i < n; i += workers {
				if err := f(i); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
}

func holders(t *testing.T, _ *testserver.Redis, client *lockrt.Client, n int) func() {
	leases := make([]*lockrt.Lease, n)
	inParallel(t, n, func(i int) (err error) {
		leases[i], err = client.Lock(t.Context(), stockKey(i))
		return err
	})
	return func() { inParallel(t, n, func(i int) error { return leases[i].Release(t.Context()) }) }
}

// waiters returns a crowd that queues behind leases of the same client, which are
// counted in its memory.
func waiters(key func(i int) string) crowd {
	return func(t *testing.T, node *testserver.Redis, client *lockrt.Client, n int) func() {
		client = client.With(lockrt.WithMaxWait(time.Hour))
		var keys []string
		for i := 0; i < n && (i == 0 || key(i) != key(0)); i++ {
			keys = append(keys, key(i))
		}
		leases := make([]*lockrt.Lease, len(keys))
		inParallel(t, len(keys), func(i int) (err error) {
			leases[i], err = client.Lock(t.Context(), keys[i])
			return err
		})

		var wg sync.WaitGroup
		for i := range n {
			wg.Go(func() {
				if err := client.Do(t.Context(), []string{key(i)}, func(context.Context) error { return nil }); err != nil {
					t.Error(err)
				}
			})
		}
		testserver.Await(t, "every waiter to queue", func() bool {
			if len(keys) == 1 {
				return node.Admin.ZCard(t.Context(), "lockvet:1:q:"+keys[0]).Val() == int64(n)
			}
			return node.Admin.DBSize(t.Context()).Val() == int64(2*n+2)
		})
		return func() {
			inParallel(t, len(keys), func(i int) error { return leases[i].Release(t.Context()) })
			wg.Wait()
		}
	}
}
