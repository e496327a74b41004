package integration

import (
	"slices"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
)

type storeKind string

const (
	onOneNode   storeKind = "one node"
	onSentinel  storeKind = "Sentinel"
	onCluster   storeKind = "Cluster"
	onQuorum    storeKind = "quorum"
	onZooKeeper storeKind = "ZooKeeper"
)

var (
	onRedis    = []storeKind{onOneNode, onSentinel, onCluster, onQuorum}
	everyStore = append(slices.Clone(onRedis), onZooKeeper)
	replicated = []storeKind{onSentinel, onCluster}
)

// A fault does its harm and then undoes it.
type fault struct {
	name    string
	stores  []storeKind
	inflict func(*bank)
}

var faults = []fault{
	{"holder killed", everyStore, (*bank).killHolder},
	{"holder paused past its lease", everyStore, (*bank).pauseHolder},
	{"replies lost", everyStore, (*bank).loseReplies},
	{"replies delayed", everyStore, (*bank).delayReplies},
	{"database cut during commit", everyStore, (*bank).cutCommit},
	{"subscription cut", onRedis, func(b *bank) { b.badger("CLIENT", "KILL", "TYPE", "pubsub") }},
	{"scripts flushed", onRedis, func(b *bank) { b.badger("SCRIPT", "FLUSH") }},
	{"restarted empty", []storeKind{onOneNode}, (*bank).restartEmpty},
	{"restarted empty behind a grant", []storeKind{onOneNode}, (*bank).restartBehindAGrant},
	{"failover", replicated, (*bank).failOverUnderLoad},
	{"failover to a lagging replica", replicated, (*bank).failOverBehindAGrant},
	{"slot moved", []storeKind{onCluster}, (*bank).moveSlot},
	{"minority lost", []storeKind{onQuorum}, (*bank).loseMinority},
	{"session expired", []storeKind{onZooKeeper}, (*bank).expireSessions},
}

func (b *bank) killHolder() {
	w := b.stallAHolder()
	w.Stop()
	<-w.answers
	b.hire(slices.Index(b.workers[:], w))
}

func (b *bank) pauseHolder() {
	w := b.stallAHolder()
	w.Pause()
	b.between(b.config.Lease*5/4, b.config.Lease*5/2) // at times past a ZooKeeper session too
	w.Resume()
	b.command(resume, w)
}

func (b *bank) loseReplies() {
	for range 3 {
		for _, proxy := range b.proxies {
			proxy.DropReplies(b.rng.IntN(3) > 0)
		}
		b.between(20*time.Millisecond, 200*time.Millisecond)
		for _, proxy := range b.proxies {
			proxy.Heal()
			proxy.Cut()
		}
		b.awaitCommits(5)
	}
}

func (b *bank) delayReplies() {
	for _, proxy := range b.proxies {
		proxy.DelayReplies(time.Duration(b.rng.Int64N(int64(b.config.Lease * 3 / 2))))
	}
	time.Sleep(b.config.Lease)
	for _, proxy := range b.proxies {
		proxy.Heal()
	}
}

func (b *bank) cutCommit() {
	<-b.dbProxy.LoseReplyTo(postgres.commit)
	<-b.dbProxy.LoseRequest(postgres.commit)
	land := make(chan struct{})
	defer close(land)
	<-b.dbProxy.DeliverLate(postgres.commit, land)
	b.between(0, 2*b.config.Lease)
}

// badger sends every node a command, again and again.
func (b *bank) badger(command ...any) {
	for range 10 {
		for _, node := range b.nodes {
			must(b.t, node.Admin.Do(b.t.Context(), command...).Err())
		}
		b.between(5*time.Millisecond, 50*time.Millisecond)
	}
}

// letOthersIn gives the other tellers time to take a stalled holder's keys, if they can.
func (b *bank) letOthersIn() {
	want := b.commits.Load() + 50
	for end := time.Now().Add(b.config.Lease / 4); b.commits.Load() < want && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}

func (b *bank) restartEmpty() {
	from := now()
	b.nodes[0].RestartEmpty()
	b.restarts = append(b.restarts, span{from, now()})
}

// restartBehindAGrant lets the holder have its keys while the other tellers rest. A grant
// from a queue is renewed early, and its holder would learn of the loss in time.
func (b *bank) restartBehindAGrant() {
	for _, point := range []order{stallAfterLock, stallAfterRead} {
		w := pick(b.rng, b.workers[:])
		b.command(rest, b.workers[:]...)
		b.command(point, w)
		b.restartEmpty()
		b.command(work, b.workers[:]...)
		b.letOthersIn()
		b.command(resume, w)
	}
}

// cutOffReplicas makes every replica fall behind, by a password that its primary refuses.
func (b *bank) cutOffReplicas() {
	b.setReplicationPassword("wrong")
	for _, node := range b.nodes {
		must(b.t, node.Admin.ClientKillByFilter(b.t.Context(), "TYPE", "replica").Err())
	}
}

func (b *bank) setReplicationPassword(password string) {
	for _, node := range b.nodes {
		must(b.t, node.Admin.ConfigSet(b.t.Context(), "masterauth", password).Err())
	}
}

// replacePrimary kills one, promotes its replica, and brings it back empty.
func (b *bank) replacePrimary() {
	if b.sentinel != nil {
		b.sentinel.Primary.Stop()
		b.sentinel.Failover()
		b.sentinel.Replica.RestartEmpty()
		b.setReplicationPassword("")
		b.sentinel.Rejoin()
		return
	}
	shard := b.rng.IntN(len(b.cluster.Primaries))
	b.cluster.Primaries[shard].Stop()
	b.cluster.Failover(shard)
	b.cluster.Replicas[shard].RestartEmpty()
	b.setReplicationPassword("")
	b.cluster.AwaitHealthy()
}

func (b *bank) failOverUnderLoad() {
	w := b.stallAHolder()
	b.cutOffReplicas()
	b.between(0, 50*time.Millisecond)
	b.replacePrimary()
	b.letOthersIn()
	b.command(resume, w)
}

// failOverBehindAGrant asks for a grant that the replica cannot have. The other tellers
// rest meanwhile, or their own unreplicated releases would keep the keys shut.
func (b *bank) failOverBehindAGrant() {
	b.command(rest, b.workers[:]...)
	b.cutOffReplicas()
	w := b.stallAHolder()
	b.replacePrimary()
	b.command(work, b.workers[:]...)
	b.letOthersIn()
	b.command(resume, w)
}

func (b *bank) moveSlot() {
	w := b.stallAHolder()
	for range 4 {
		slot := b.cluster.Slot(accountKey(b.rng.IntN(b.config.Load.Accounts)))
		to := (b.cluster.ShardOf(slot) + 1 + b.rng.IntN(2)) % len(b.cluster.Primaries)
		b.cluster.MoveSlot(slot, to, func() { b.between(10*time.Millisecond, 200*time.Millisecond) })
	}
	b.command(resume, w)
}

func (b *bank) loseMinority() {
	w, node := b.stallAHolder(), pick(b.rng, b.nodes)
	pick(b.rng, []func(){node.Stop, node.Pause})()
	b.letOthersIn()
	b.command(resume, w)
	b.awaitCommits(20)
	w = b.stallAHolder()
	node.RestartEmpty()
	b.letOthersIn()
	b.command(resume, w)
}

func (b *bank) expireSessions() {
	w := b.stallAHolder()
	b.proxies[0].Partition()
	testserver.Await(b.t, "the sessions to expire", b.zooKeeperIsEmpty)
	b.proxies[0].Heal()
	b.letOthersIn()
	b.command(resume, w)
}
