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

func TestOneNode(t *testing.T) {
	node := testserver.AnyRedis(t).Start(t)
	for _, l := range []load{w1, w2, w3, w4, w5} {
		t.Run(l.name, func(t *testing.T) { compare(t, l, oneNodeLibraries, redisArena(node)) })
	}
}

func TestQuorum(t *testing.T) {
	if *rounds == 0 {
		t.Skip("new nodes abstain for a lease, which is too long for a quick run; set -rounds")
	}
	build := testserver.AnyRedis(t)
	nodes := redisArena(build.Start(t), build.Start(t), build.Start(t))
	time.Sleep(32 * time.Second) // the default lease, and the second that uptime may be out by

	libraries := []library{
		{"runtime", openRuntime},
		{"redsync", openRedsync(plain)},
		tunedRedsync(plain), tunedRedsync(pipelined), tunedRedsync(duplex),
	}
	for _, l := range []load{w1, w2, w4} {
		t.Run(l.name, func(t *testing.T) { compare(t, l, libraries, nodes) })
	}
}
