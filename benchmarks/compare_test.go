package benchmarks

import (
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
)

var (
	w1 = load{name: "W1", clients: 1, workers: 1, keys: 1}
	w2 = load{name: "W2", clients: 1, workers: 64, keys: 1}
	w3 = load{name: "W3", clients: 1, workers: 64, keys: 5}
	w4 = load{name: "W4", clients: 4, workers: 64, keys: 1, shared: 1, hold: time.Millisecond, think: time.Millisecond}
	w5 = load{name: "W5", clients: 4, workers: 64, keys: 3, shared: 20, hold: time.Millisecond}
)

func compareUnder(t *testing.T, libraries []library, a arena, loads ...load) {
	for _, l := range loads {
		t.Run(l.name, func(t *testing.T) { compare(t, l, libraries, a) })
	}
}

func TestOneNode(t *testing.T) {
	compareUnder(t, oneNodeLibraries, nodeArena(testserver.AnyRedis(t).Start(t)), w1, w2, w3, w4, w5)
}

func TestReadLocks(t *testing.T) {
	oneKey := load{name: "shared", clients: 4, workers: 64, keys: 1, shared: 1, reads: true}
	compareUnder(t, []library{{"runtime", openRuntimeReader}}, nodeArena(testserver.AnyRedis(t).Start(t)), w1, w2, w3, oneKey)
}

// No peer waits for a replica.
func TestReplica(t *testing.T) {
	primary, _ := testserver.AnyRedis(t).StartReplicated(t)
	compareUnder(t, []library{{"runtime", openRuntime}}, nodeArena(primary), w1, w2, w3, w4, w5)
}

func TestCluster(t *testing.T) {
	a := nodeArena(testserver.AnyRedis(t).StartCluster(t).Primaries...)
	a.cluster = true
	compareUnder(t, []library{{"runtime", openRuntime}, tunedRedsync(plain), tunedRedsync(pipelined)}, a, w1, w2, w3, w4, w5)
}

func TestQuorum(t *testing.T) {
	if *rounds == 0 {
		t.Skip("new nodes abstain for a lease, which is too long for a quick run; set -rounds")
	}
	build := testserver.AnyRedis(t)
	a := nodeArena(build.Start(t), build.Start(t), build.Start(t))
	time.Sleep(quorumLease + 2*time.Second) // a second to abstain, and one that uptime may be out by
	libraries := []library{
		{"runtime", openRuntime},
		{"redsync", openRedsync(plain)},
		tunedRedsync(plain), tunedRedsync(pipelined), tunedRedsync(duplex),
	}
	compareUnder(t, libraries, a, w1, w2, w4)
}
