package integration

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"
)

var (
	seed       = flag.Uint64("seed", 1, "the seed of the fault suite's schedule and transfers")
	operations = flag.Int("operations", 0, "keep the fault suite going for this many leases, shared among the stores")
)

var (
	// In a short run the tellers are few and always in each other's way.
	shortLoad = load{Accounts: 16, TellersPerWorker: 3, Calm: 30}
	// In a long one there are enough of them for their requests to share round trips.
	longLoad = load{Accounts: 128, TellersPerWorker: 12, BareLeases: 9, Calm: 500}
)

// TestFaults runs rounds on each store. A round has fresh servers, and every fault that
// the store can have, in a seeded order.
func TestFaults(t *testing.T) {
	t.Parallel()
	for _, store := range everyStore {
		t.Run(string(store), func(t *testing.T) {
			t.Parallel()
			leases := 0
			for round := uint64(0); round == 0 || leases < *operations/len(everyStore) && !t.Failed(); round++ {
				before := leases
				t.Run(fmt.Sprint("seed ", *seed+round), func(t *testing.T) {
					leases += runRound(t, workerConfig{Store: store, Seed: *seed + round, Lease: time.Duration(1+round%3) * time.Second})
				})
				if leases == before {
					return // the round was skipped
				}
			}
			t.Logf("%s: %d leases in all", store, leases)
		})
	}
}

func runRound(t *testing.T, config workerConfig) (leases int) {
	if config.Load = shortLoad; *operations > 0 {
		config.Load = longLoad
	}
	b := openBank(t, config)
	b.awaitCommits(config.Load.Calm)
	inflicted := 0
	for _, i := range b.rng.Perm(len(faults)) {
		if f := faults[i]; slices.Contains(f.stores, config.Store) {
			inflicted++
			t.Log("fault:", f.name)
			f.inflict(b)
			b.awaitCommits(config.Load.Calm)
		}
	}
	b.closeDoors()
	a := b.audit()
	for kind, example := range a.violations {
		t.Errorf("%s: %s", kind, example)
	}
	b.awaitNothingLeft()
	t.Logf("%d faults, %d leases: %d bare, %d committed, %d unknown, %d aborted, %d refused by the fence; %d acquires failed; longest wait %v",
		inflicted, a.leases, a.outcomes[bare], a.outcomes[committed], a.outcomes[unknown], a.outcomes[aborted], a.outcomes[stale], a.outcomes[notBegun],
		a.longestWait.Round(time.Millisecond))
	return a.leases
}

// TestFaultsBreakABankWithoutItsDefences shows that the suite can fail, and that each defence is needed.
func TestFaultsBreakABankWithoutItsDefences(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		config  workerConfig
		inflict func(*bank)
		want    string
	}{
		{workerConfig{Store: onOneNode, NoFence: true}, (*bank).restartBehindAGrant, moneyLost},
		{workerConfig{Store: onSentinel, NoReplicaAck: true}, (*bank).failOverBehindAGrant, doubleGrant},
	} {
		t.Run(test.want, func(t *testing.T) {
			t.Parallel()
			run := func(config workerConfig) map[string]string {
				config.Load, config.Lease = shortLoad, 30*time.Second // so that no renewal warns the stalled holder
				b := openBank(t, config)
				b.awaitCommits(config.Load.Calm)
				test.inflict(b)
				b.closeDoors()
				return b.audit().violations
			}
			const attempts = 8 // whether a fault does harm also depends on timing
			for attempt := range uint64(attempts) {
				test.config.Seed = *seed + attempt
				if violations := run(test.config); violations[test.want] != "" {
					t.Logf("seed %d: %q", test.config.Seed, violations)
					if defended := run(workerConfig{Store: test.config.Store, Seed: test.config.Seed}); len(defended) > 0 {
						t.Errorf("with its defences too: %q", defended)
					}
					return
				}
			}
			t.Errorf("never found that %s", test.want)
		})
	}
}
