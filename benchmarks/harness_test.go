package benchmarks

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/testserver"
)

var (
	rounds  = flag.Int("rounds", 0, "how often to measure each library, in turn; 0 only checks that each works")
	turn    = flag.Duration("turn", time.Second, "how long each measurement lasts")
	include = flag.String("libraries", "", "measure only the libraries that match this `regexp`")
)

// A load is a way of using locks. One operation is a lock and its unlock.
type load struct {
	name             string
	clients, workers int
	keys             int // in each operation
	shared           int // how many keys all workers draw from; 0 gives each its own
	hold, think      time.Duration
	reads            bool // holders may share a key
}

// An arena is the servers on which libraries are compared.
type arena struct {
	addrs   []string // one node, those of a quorum, or those of a Cluster
	cluster bool
	nodes   []*testserver.Redis // whose work is counted
}

func nodeArena(nodes ...*testserver.Redis) arena {
	a := arena{nodes: nodes}
	for _, node := range nodes {
		a.addrs = append(a.addrs, node.Addr)
	}
	return a
}

// A result is one measurement, or the median of several.
type result struct {
	perSecond float64
	p99       time.Duration // of the wait for the lock
	scripts   float64       // script calls an operation
	redisCPU  time.Duration // an operation
	failures  int
	overlaps  int // times that a key had two holders
}

// compare measures the libraries in turn, round after round, so that a change in the
// machine's load falls on all alike. The first library is the one that ratios are for.
func compare(t *testing.T, l load, libraries []library, a arena) {
	libraries = slices.DeleteFunc(slices.Clone(libraries), func(lib library) bool {
		return !regexp.MustCompile(*include).MatchString(lib.name)
	})
	clients := make([][]locker, len(libraries))
	for i, lib := range libraries {
		for range l.clients {
			clients[i] = append(clients[i], lib.open(t, a))
		}
	}
	results := make([][]result, len(libraries))
	for round := range *rounds + 1 {
		for n := range libraries {
			i, duration := (n+round)%len(libraries), *turn
			if round == 0 {
				duration = 100 * time.Millisecond // to open connections and load scripts
			}
			// A peer can leave a waiter asleep for good, which counts as a failure. Failures
			// of the runtime fail the test, so a busy machine must not cause one.
			grace := time.Second
			if i == 0 {
				grace = time.Minute
			}
			r := measure(t, l, clients[i], a, duration, grace)
			if i == 0 && r.failures+r.overlaps > 0 {
				t.Errorf("%s: %d operations failed, and %d shared a key", libraries[i].name, r.failures, r.overlaps)
			}
			if round > 0 {
				results[i] = append(results[i], r)
			}
		}
	}
	if *rounds > 0 {
		report(l, libraries, results)
	}
}

var measurements atomic.Int64

func measure(t *testing.T, l load, clients []locker, a arena, duration, grace time.Duration) result {
	// Each measurement has new keys, so that none waits for what an earlier one left.
	keys := make([]string, cmp.Or(l.shared, l.workers*l.keys))
	run := measurements.Add(1)
	for i := range keys {
		keys[i] = fmt.Sprintf("stock:%d:%d", run, i)
	}
	holders := make([]atomic.Int32, len(keys))
	waits := make([][]time.Duration, l.workers)
	var completed, failures, overlaps atomic.Int64

	runtime.GC()
	before := a.usage(t)
	end := time.Now().Add(duration)
	var wg sync.WaitGroup
	for w := range l.workers {
		wg.Go(func() {
			// A request's context can be cancelled, and that costs a library something.
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			defer time.AfterFunc(duration+grace, cancel).Stop()
			lock := clients[w%len(clients)]
			picks, names := make([]int, l.keys), make([]string, l.keys)
			var done int64
			for began := time.Now(); began.Before(end); began = time.Now() {
				l.pick(w, picks)
				for i, pick := range picks {
					names[i] = keys[pick]
				}
				unlock, err := lock(ctx, names)
				granted := time.Now()
				waits[w] = append(waits[w], granted.Sub(began))
				if err == nil {
					if !l.occupy(holders, picks) && !l.reads {
						overlaps.Add(1)
					}
					err = unlock()
				}
				if err != nil {
					failures.Add(1)
				} else if granted.Before(end) {
					done++
				}
				time.Sleep(l.think)
			}
			completed.Add(done)
		})
	}
	wg.Wait()
	after := a.usage(t)

	all := slices.Concat(waits...)
	if len(all) == 0 {
		return result{}
	}
	slices.Sort(all)
	return result{
		perSecond: float64(completed.Load()) / duration.Seconds(),
		p99:       all[len(all)*99/100],
		scripts:   (after.scripts - before.scripts) / float64(len(all)),
		redisCPU:  (after.cpu - before.cpu) / time.Duration(len(all)),
		failures:  int(failures.Load()),
		overlaps:  int(overlaps.Load()),
	}
}

func (l load) pick(worker int, picks []int) {
	for i := 0; i < len(picks); {
		if l.shared == 0 {
			picks[i] = worker*l.keys + i
		} else {
			picks[i] = rand.N(l.shared)
		}
		if !slices.Contains(picks[:i], picks[i]) {
			i++
		}
	}
}

// occupy is the critical section, and reports whether it was alone.
func (l load) occupy(holders []atomic.Int32, picks []int) (alone bool) {
	alone = true
	for _, pick := range picks {
		alone = holders[pick].Add(1) == 1 && alone
	}
	time.Sleep(l.hold)
	for _, pick := range picks {
		holders[pick].Add(-1)
	}
	return alone
}

// A usage is what the servers have done since they started.
type usage struct {
	scripts float64
	cpu     time.Duration
}

func (a arena) usage(t *testing.T) (u usage) {
	for _, node := range a.nodes {
		u.scripts += statistic(t, node.Admin, "commandstats", `cmdstat_eval(?:sha)?:calls=(\d+)`)
		u.cpu += time.Duration(statistic(t, node.Admin, "cpu", `used_cpu_(?:sys|user):([\d.]+)`) * float64(time.Second))
	}
	return u
}

// statistic sums the numbers that pattern captures in a section of INFO.
func statistic(t *testing.T, rdb *redis.Client, section, pattern string) (sum float64) {
	info, err := rdb.Info(context.Background(), section).Result()
	must(t, err)
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(info, -1) {
		n, err := strconv.ParseFloat(match[1], 64)
		must(t, err)
		sum += n
	}
	return sum
}

func median[T cmp.Ordered](results []result, field func(result) T) T {
	var values []T
	for _, r := range results {
		values = append(values, field(r))
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func report(l load, libraries []library, results [][]result) {
	fmt.Printf("\n| %s | operations/s | range | p99 wait | script calls | Redis CPU | failures | two holders |\n|---|--:|--:|--:|--:|--:|--:|--:|\n", l.name)
	medians := make([]result, len(libraries))
	fastest := 0
	for i, rs := range results {
		m := &medians[i]
		m.perSecond = median(rs, func(r result) float64 { return r.perSecond })
		m.p99 = median(rs, func(r result) time.Duration { return r.p99 })
		m.scripts = median(rs, func(r result) float64 { return r.scripts })
		m.redisCPU = median(rs, func(r result) time.Duration { return r.redisCPU })
		low, high := m.perSecond, m.perSecond
		for _, r := range rs {
			low, high = min(low, r.perSecond), max(high, r.perSecond)
			m.failures += r.failures
			m.overlaps += r.overlaps
		}
		fmt.Printf("| %s | %.0f | %.0f to %.0f | %.2f ms | %.2f | %.1f µs | %d | %d |\n", libraries[i].name,
			m.perSecond, low, high, m.p99.Seconds()*1e3, m.scripts, m.redisCPU.Seconds()*1e6, m.failures, m.overlaps)
		if fastest == 0 || m.perSecond > medians[fastest].perSecond {
			fastest = i
		}
	}
	if fastest > 0 {
		rate := ratios(results[0], results[fastest], func(r result) float64 { return r.perSecond })
		wait := ratios(results[0], results[fastest], func(r result) float64 { return r.p99.Seconds() })
		n := len(rate)
		fmt.Printf("\n%s against the fastest peer (%s): %.2f times the throughput (quartiles %.2f and %.2f), %.2f times the p99 wait\n\n",
			l.name, libraries[fastest].name, rate[n/2], rate[n/4], rate[n-1-n/4], wait[n/2])
	}
}

// ratios compares round by round, since a machine's speed drifts, and sorts the results.
func ratios(ours, theirs []result, field func(result) float64) (sorted []float64) {
	for round := range ours {
		sorted = append(sorted, field(ours[round])/field(theirs[round]))
	}
	slices.Sort(sorted)
	return sorted
}
