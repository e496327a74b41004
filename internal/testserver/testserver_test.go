package testserver

import (
	"errors"
	"testing"

	"github.com/redis/go-redis/v9"
)

func wantValue(t *testing.T, client redis.Cmdable, key, want string) {
	t.Helper()
	got, err := client.Get(t.Context(), key).Result()
	if got != want || (err != nil && !errors.Is(err, redis.Nil)) {
		t.Fatalf("GET %s = %q, %v; want %q", key, got, err, want)
	}
}

func TestRestartEmptyForgetsKeys(t *testing.T) {
	t.Parallel()
	server := AnyRedis(t).Start(t)
	must(t, server.Admin.Set(t.Context(), "key", "value", 0).Err())
	server.RestartEmpty()
	wantValue(t, server.Admin, "key", "")
}

func TestSentinelFailsOverAndBack(t *testing.T) {
	t.Parallel()
	EachRedis(t, func(t *testing.T, build RedisBuild) {
		t.Parallel()
		sentinel := build.StartSentinel(t)
		must(t, sentinel.Client(t).Set(t.Context(), "key", "value", 0).Err())
		for range 2 {
			old := sentinel.Primary
			old.AwaitReplicas(1)
			old.Stop()
			sentinel.Failover()
			wantValue(t, sentinel.Client(t), "key", "value")
			old.RestartEmpty()
			sentinel.Rejoin()
		}
	})
}

func TestClusterMovesASlotAndFailsOver(t *testing.T) {
	t.Parallel()
	EachRedis(t, func(t *testing.T, build RedisBuild) {
		t.Parallel()
		cluster := build.StartReplicatedCluster(t)
		must(t, cluster.Client(t).Set(t.Context(), "key", "value", 0).Err())
		slot := cluster.Slot("key")
		shard := (cluster.ShardOf(slot) + 1) % clusterShards
		cluster.MoveSlot(slot, shard, nil)

		old := cluster.Primaries[shard]
		wantValue(t, old.Admin, "key", "value")
		old.AwaitReplicas(1)
		old.Stop()
		cluster.Failover(shard)
		old.RestartEmpty()
		cluster.AwaitHealthy()
		wantValue(t, cluster.Primaries[shard].Admin, "key", "value")
	})
}

func TestProxyLosesAReplyOrARequest(t *testing.T) {
	t.Parallel()
	server := AnyRedis(t).Start(t)
	proxy := StartProxy(t, server.Addr)
	client := closeAfter(t, redis.NewClient(&redis.Options{Addr: proxy.Addr}))

	proxy.LoseReplyTo("replayed")
	must(t, client.Incr(t.Context(), "replayed").Err())
	wantValue(t, server.Admin, "replayed", "2")

	lost := proxy.LoseRequest("resent")
	must(t, client.Incr(t.Context(), "resent").Err())
	<-lost
	wantValue(t, server.Admin, "resent", "1")
}
