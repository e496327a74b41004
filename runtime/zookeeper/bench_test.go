package zookeeper

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// A locker runs work under key.
type locker func(client int, key string, work func()) error

type load struct {
	name                string
	clients, goroutines int
	key                 func(goroutine int, operation int64) string
}

var loads = []load{
	{"one-goroutine", 1, 1, func(int, int64) string { return "alone" }},
	{"distinct-keys", 1, 64, func(goroutine int, _ int64) string { return fmt.Sprint("own", goroutine) }},
	{"new-keys", 1, 64, func(_ int, operation int64) string { return fmt.Sprint("new", operation) }},
	{"hot-key", 1, 64, func(int, int64) string { return "hot" }},
	{"hot-key-four-clients", 4, 64, func(int, int64) string { return "hot" }},
}

// BenchmarkAgainstZKLock alternates between the two locks on one server, and reports the
// median of each one's rounds. Run it with -benchtime 9x for nine rounds.
func BenchmarkAgainstZKLock(b *testing.B) {
	server := testserver.StartZooKeeper(b)
	var sites [4]*site
	var locks [len(sites)]*lockrt.Client
	for i := range sites {
		sites[i] = newSite(b, server)
		locks[i] = sites[i].open(Config{})
	}
	ours := func(client int, key string, work func()) error {
		return locks[client].Do(context.Background(), []string{key}, func(context.Context) error { work(); return nil })
	}
	theirs := func(client int, key string, work func()) error {
		lock := zk.NewLock(sites[client].admin, "/tests/peer/"+key, zk.WorldACL(zk.PermAll))
		if err := lock.Lock(); err != nil {
			return err
		}
		work()
		return lock.Unlock()
	}
	for _, l := range loads {
		b.Run(l.name, func(b *testing.B) {
			l.measure(b, ours) // to warm the JVM up
			l.measure(b, theirs)
			var ourRates, theirRates []float64
			for b.Loop() {
				ourRates, theirRates = append(ourRates, l.measure(b, ours)), append(theirRates, l.measure(b, theirs))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ourRates), "lockvet/s")
			b.ReportMetric(median(theirRates), "zk.Lock/s")
		})
	}
}

var operations atomic.Int64

// measure returns the operations of one second, and checks mutual exclusion.
func (l load) measure(b *testing.B, lock locker) float64 {
	var inside sync.Map
	var workers sync.WaitGroup
	first, began := operations.Load(), time.Now()
	for goroutine := range l.goroutines {
		workers.Go(func() {
			for time.Since(began) < time.Second {
				key := l.key(goroutine, operations.Add(1))
				if err := lock(goroutine%l.clients, key, func() {
					if _, taken := inside.LoadOrStore(key, true); taken {
						b.Errorf("%s has two holders", key)
					}
					inside.Delete(key)
				}); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	workers.Wait()
	rate := float64(operations.Load()-first) / time.Since(began).Seconds()
	time.Sleep(queueLinger) // so that removing one round's queues does not slow the next
	return rate
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
