package testserver

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

const (
	clusterShards = 3
	clusterSlots  = 16384
)

// Cluster is a Redis Cluster of three shards, which fails over only when asked.
type Cluster struct {
	// Primaries has one node a shard. Replicas, if there are any, is in the same order.
	Primaries, Replicas []*Redis

	t     testing.TB
	moved map[int]int // slot to shard, for the slots that MoveSlot has moved
}

// StartCluster starts three primaries.
func (b RedisBuild) StartCluster(t testing.TB) *Cluster {
	t.Helper()
	return b.startCluster(t, false)
}

// StartReplicatedCluster starts three primaries with a replica each.
func (b RedisBuild) StartReplicatedCluster(t testing.TB) *Cluster {
	t.Helper()
	return b.startCluster(t, true)
}

func (b RedisBuild) startCluster(t testing.TB, replicated bool) *Cluster {
	t.Helper()
	ctx := context.Background()
	c := &Cluster{t: t, moved: map[int]int{}}
	join := func() *Redis {
		busPort := reservePort(t)
		node := b.Start(t, "cluster-enabled yes", "cluster-port "+busPort, "cluster-node-timeout 60000", "cluster-replica-no-failover yes", "cluster-allow-replica-migration no")
		must(t, node.Admin.Do(ctx, "CLUSTER", "SET-CONFIG-EPOCH", len(c.Nodes())+1).Err())
		for _, other := range c.Nodes() {
			must(t, other.Admin.Do(ctx, "CLUSTER", "MEET", loopback, node.port, busPort).Err())
		}
		return node
	}
	for shard := range clusterShards {
		node := join()
		must(t, node.Admin.Do(ctx, "CLUSTER", "ADDSLOTSRANGE", firstSlot(shard), firstSlot(shard+1)-1).Err())
		c.Primaries = append(c.Primaries, node)
	}
	if replicated {
		for _, primary := range c.Primaries {
			node := join()
			Await(t, "a replica to meet its primary", func() bool { return node.Admin.ClusterReplicate(ctx, primary.nodeID()).Err() == nil })
			c.Replicas = append(c.Replicas, node)
		}
	}
	c.AwaitHealthy()
	return c
}

func firstSlot(shard int) int { return shard * clusterSlots / clusterShards }

func (r *Redis) nodeID() string {
	r.t.Helper()
	id, err := r.Admin.ClusterMyID(context.Background()).Result()
	must(r.t, err)
	return id
}

// Nodes returns the primaries and then the replicas.
func (c *Cluster) Nodes() []*Redis { return slices.Concat(c.Primaries, c.Replicas) }

// Addrs returns the address of every node.
func (c *Cluster) Addrs() []string {
	var addrs []string
	for _, node := range c.Nodes() {
		addrs = append(addrs, node.Addr)
	}
	return addrs
}

// Client returns a new cluster client, which is closed when the test ends.
func (c *Cluster) Client(t testing.TB) *redis.ClusterClient {
	return closeAfter(t, redis.NewClusterClient(&redis.ClusterOptions{Addrs: c.Addrs()}))
}

// AwaitHealthy returns once every node serves requests and every replica is in step.
func (c *Cluster) AwaitHealthy() {
	c.t.Helper()
	for _, node := range c.Nodes() {
		Await(c.t, node.Addr+" to join the cluster", func() bool {
			return strings.Contains(node.Admin.ClusterInfo(context.Background()).Val(), "cluster_state:ok")
		})
	}
	for shard, replica := range c.Replicas {
		Await(c.t, replica.Addr+" to follow its primary", func() bool { return replica.follows(c.Primaries[shard]) })
		c.Primaries[shard].AwaitReplicas(1)
	}
}

// Slot returns the hash slot of key.
func (c *Cluster) Slot(key string) int {
	c.t.Helper()
	slot, err := c.Primaries[0].Admin.ClusterKeySlot(context.Background(), key).Result()
	must(c.t, err)
	return int(slot)
}

// ShardOf returns the index in Primaries of the node that serves slot.
func (c *Cluster) ShardOf(slot int) int {
	shard, moved := c.moved[slot]
	for !moved && slot >= firstSlot(shard+1) {
		shard++
	}
	return shard
}

// Failover promotes a shard's replica without asking its primary, so whatever was
// not replicated is lost. Stop or pause the primary first to play a crash.
func (c *Cluster) Failover(shard int) {
	c.t.Helper()
	replica := c.Replicas[shard]
	must(c.t, replica.Admin.Do(context.Background(), "CLUSTER", "FAILOVER", "TAKEOVER").Err())
	Await(c.t, replica.Addr+" to take over", replica.IsPrimary)
	c.Primaries[shard], c.Replicas[shard] = replica, c.Primaries[shard]
}

// MoveSlot moves a slot to another shard, a key at a time. If midway is not nil, it
// runs after the first key has moved, or before the slot changes hands if it has none.
func (c *Cluster) MoveSlot(slot, toShard int, midway func()) {
	c.t.Helper()
	ctx := context.Background()
	from, to := c.Primaries[c.ShardOf(slot)], c.Primaries[toShard]
	setSlot := func(on *Redis, state string, other *Redis) {
		must(c.t, on.Admin.Do(ctx, "CLUSTER", "SETSLOT", slot, state, other.nodeID()).Err())
	}
	moveKey := func() bool {
		keys, err := from.Admin.ClusterGetKeysInSlot(ctx, slot, 1).Result()
		must(c.t, err)
		if len(keys) > 0 {
			must(c.t, from.Admin.Do(ctx, "MIGRATE", loopback, to.port, "", 0, patience.Milliseconds(), "KEYS", keys[0]).Err())
		}
		return len(keys) > 0
	}
	setSlot(to, "IMPORTING", from)
	setSlot(from, "MIGRATING", to)
	moveKey()
	if midway != nil {
		midway()
	}
	for more := true; more; {
		more = moveKey()
	}
	setSlot(to, "NODE", to)
	for _, primary := range c.Primaries {
		if primary != to {
			setSlot(primary, "NODE", to)
		}
	}
	c.moved[slot] = toShard
}
