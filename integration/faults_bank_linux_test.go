package integration

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
)

const (
	openingBalance = 1_000_000
	workerCount    = 3
	// stuckAfter is far longer than any one fault can hold a key up.
	stuckAfter = 30 * time.Second
)

// A bank is a lock store, a database and the worker processes that use them.
type bank struct {
	t      *testing.T
	rng    *rand.Rand
	config workerConfig

	nodes     []*testserver.Redis
	sentinel  *testserver.Sentinel
	cluster   *testserver.Cluster
	zooKeeper *testserver.ZooKeeper
	proxies   []*testserver.Proxy // to the lock store
	dbProxy   *testserver.Proxy
	db        *sql.DB

	workers  [workerCount]*workerProcess
	commits  atomic.Int64
	restarts []span // when Redis was restarted empty

	mu      sync.Mutex // guards reports
	reports map[int64]report
}

type span struct{ from, to int64 }

type workerProcess struct {
	*testserver.Process
	orders  io.WriteCloser
	answers chan struct{} // closed at the end of the output
}

func openBank(t *testing.T, config workerConfig) *bank {
	b := &bank{t: t, rng: rand.New(rand.NewPCG(config.Seed, 0)), config: config, reports: map[int64]report{}}
	database := testserver.StartPostgres(t)
	b.db, b.dbProxy = openSQL(t, "pgx", database.DSN()), testserver.StartProxy(t, database.Addr)
	b.db.SetMaxOpenConns(1)
	b.config.Database = database.DSN()
	mustExec(t, b.db, postgres.dialect.FenceTable(),
		"CREATE TABLE ledger (id BIGINT, amount BIGINT, seen_from BIGINT, seen_to BIGINT)",
		"CREATE TABLE accounts (id INT PRIMARY KEY, balance BIGINT)",
		fmt.Sprintf("INSERT INTO accounts SELECT id, %d FROM generate_series(0, %d) id", openingBalance, config.Load.Accounts-1))
	b.startStore()
	for post := range workerCount {
		b.hire(post)
	}
	return b
}

func (b *bank) startStore() {
	t, build := b.t, testserver.AnyRedis(b.t)
	var servers []string
	switch b.config.Store {
	case onOneNode:
		b.nodes = []*testserver.Redis{build.Start(t)}
	case onQuorum:
		b.nodes = []*testserver.Redis{build.Start(t), build.Start(t), build.Start(t)}
	case onSentinel:
		b.sentinel = build.StartSentinel(t)
		b.nodes = []*testserver.Redis{b.sentinel.Primary, b.sentinel.Replica}
	case onCluster:
		b.cluster = build.StartReplicatedCluster(t)
		b.nodes = b.cluster.Nodes()
	case onZooKeeper:
		b.zooKeeper = testserver.StartZooKeeper(t)
		servers = []string{b.zooKeeper.Addr}
	}
	for _, node := range b.nodes {
		servers = append(servers, node.Addr)
	}
	b.config.Addrs, b.config.Proxies = servers, map[string]string{}
	if b.sentinel != nil {
		b.config.Addrs = []string{b.sentinel.Addr}
	}
	for _, addr := range servers {
		proxy := testserver.StartProxy(t, addr)
		b.proxies, b.config.Proxies[addr] = append(b.proxies, proxy), proxy.Addr
	}
}

// hire starts the worker for a post. Only the first one's database connections can be
// cut, since a proxy for all would take much of a long run's time.
func (b *bank) hire(post int) {
	b.config.ID++
	own := b.config
	if post == 0 {
		own.Database = testserver.Postgres{Addr: b.dbProxy.Addr}.DSN()
	}
	config, err := json.Marshal(own)
	must(b.t, err)
	self, err := os.Executable()
	must(b.t, err)
	output, outputEnd, err := os.Pipe()
	must(b.t, err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), workerVariable+"="+string(config), "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	cmd.Stdout, cmd.Stderr = outputEnd, os.Stderr
	w := &workerProcess{answers: make(chan struct{}, 1)}
	w.orders, err = cmd.StdinPipe()
	must(b.t, err)
	w.Process = testserver.StartProcess(b.t, cmd)
	must(b.t, outputEnd.Close())
	go b.listen(w, closing(b.t, output))
	b.workers[post] = w
}

func (b *bank) listen(w *workerProcess, output io.Reader) {
	defer close(w.answers)
	for decoder := json.NewDecoder(output); ; {
		var r report
		if decoder.Decode(&r) != nil {
			return
		}
		if r.ID == 0 {
			w.answers <- struct{}{}
			continue
		}
		if r.Outcome == committed {
			b.commits.Add(1)
		}
		b.mu.Lock()
		b.reports[r.ID] = r
		b.mu.Unlock()
	}
}

// command returns once each of workers has carried o out.
func (b *bank) command(o order, workers ...*workerProcess) {
	b.t.Helper()
	for _, w := range workers {
		_, err := fmt.Fprintln(w.orders, o)
		must(b.t, err)
	}
	for _, w := range workers {
		if _, alive := <-w.answers; !alive {
			b.t.Fatalf("a worker died at the order %q", o)
		}
	}
}

// stallAHolder returns a worker one of whose transfers holds its keys until resumed,
// unless that transfer has failed.
func (b *bank) stallAHolder() *workerProcess {
	w := pick(b.rng, b.workers[:])
	b.command(pick(b.rng, []order{stallAfterLock, stallAfterRead}), w)
	return w
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// awaitCommits returns after n more commits, and fails the test if they stop coming.
func (b *bank) awaitCommits(n int64) {
	b.t.Helper()
	for want := b.commits.Load() + n; b.commits.Load() < want; {
		last := b.commits.Load()
		testserver.Await(b.t, "a transfer to commit", func() bool { return b.commits.Load() > last })
	}
}

// between sleeps for a seeded time.
func (b *bank) between(least, most time.Duration) {
	time.Sleep(least + time.Duration(b.rng.Int64N(int64(most-least))))
}

// closeDoors returns once every transfer has ended, in the workers and in the database.
func (b *bank) closeDoors() {
	for _, w := range b.workers {
		must(b.t, w.orders.Close())
	}
	for _, w := range b.workers {
		<-w.answers
		must(b.t, w.Wait())
	}
	testserver.Await(b.t, "the workers' connections to end", func() bool {
		var clients int
		must(b.t, b.db.QueryRow("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'").Scan(&clients))
		return clients == 1
	})
}
