package testserver

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// MasterName is the name under which a Sentinel knows its primary.
const MasterName = "locks"

const failoverTimeout = 5 * time.Second

// Sentinel is a primary, its replica, and one sentinel that fails over only when asked.
type Sentinel struct {
	// Addr is the sentinel's host and port.
	Addr string
	// Primary and Replica change places in a failover.
	Primary, Replica *Redis

	t     testing.TB
	admin *redis.SentinelClient
}

// StartSentinel starts a primary, a replica and a sentinel that knows both.
func (b RedisBuild) StartSentinel(t testing.TB) *Sentinel {
	t.Helper()
	s := &Sentinel{t: t}
	s.Primary, s.Replica = b.StartReplicated(t)
	s.Addr = b.start(t, []string{"--sentinel"}, []string{
		fmt.Sprintf("sentinel monitor %s %s %s 1", MasterName, loopback, s.Primary.port),
		fmt.Sprintf("sentinel down-after-milliseconds %s 600000", MasterName),
		fmt.Sprintf("sentinel failover-timeout %s %d", MasterName, failoverTimeout.Milliseconds()),
	}).Addr
	s.admin = closeAfter(t, redis.NewSentinelClient(&redis.Options{Addr: s.Addr}))
	// By default a sentinel takes ten seconds to notice that a role has changed.
	ctx := context.Background()
	must(t, s.admin.Process(ctx, redis.NewStatusCmd(ctx, "SENTINEL", "DEBUG", "info-period", 200, "publish-period", 200)))
	Await(t, "the sentinel to find the replica", func() bool { return len(s.admin.Replicas(ctx, MasterName).Val()) > 0 })
	return s
}

// Client returns a new failover client, which is closed when the test ends.
func (s *Sentinel) Client(t testing.TB) *redis.Client {
	return closeAfter(t, redis.NewFailoverClient(&redis.FailoverOptions{MasterName: MasterName, SentinelAddrs: []string{s.Addr}}))
}

// Failover has the sentinel promote the replica. The old primary is left as it is:
// stop or pause it first to play a crash, and call Rejoin to make it the replica.
func (s *Sentinel) Failover() {
	s.t.Helper()
	ctx := context.Background()
	var asked time.Time
	Await(s.t, "the sentinel to fail over", func() bool {
		if s.admin.Master(ctx, MasterName).Val()["port"] == s.Replica.port {
			return true
		}
		// A sentinel gives up if its news of the replica is stale, as it is just after a failover.
		if time.Since(asked) > failoverTimeout && s.admin.Failover(ctx, MasterName).Err() == nil {
			asked = time.Now()
		}
		return false
	})
	s.Primary, s.Replica = s.Replica, s.Primary
}

// Rejoin makes the old primary, which must be running, a replica in step with the new one.
func (s *Sentinel) Rejoin() {
	s.t.Helper()
	s.Replica.Follow(s.Primary.Addr)
	s.Primary.AwaitReplicas(1)
}
