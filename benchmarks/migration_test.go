package benchmarks

import (
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
)

// During a rolling migration, old and new processes contend for the same keys.
func TestRuntimeSharesKeysWithOtherLibraries(t *testing.T) {
	a := redisArena(testserver.AnyRedis(t).Start(t))
	clients := []locker{openRuntime(t, a.addrs), tunedRedsync(plain).open(t, a.addrs), tunedRedislock(plain).open(t, a.addrs)}
	mixed := load{workers: 6, keys: 1, shared: 2, hold: time.Millisecond, think: time.Millisecond}
	if r := measure(t, mixed, clients, a, time.Second, time.Minute); r.failures > 0 || r.perSecond == 0 {
		t.Errorf("%d operations failed and %.0f a second succeeded", r.failures, r.perSecond)
	}
}
