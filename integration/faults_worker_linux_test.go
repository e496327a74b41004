package integration

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"golang.org/x/sys/unix"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
	"github.com/lockvet/lockvet/runtime/zookeeper"
)

// With this variable set to a workerConfig, the test binary is a client of the bank.
const workerVariable = "LOCKVET_FAULT_WORKER"

func init() {
	if config := os.Getenv(workerVariable); config != "" {
		if err := runWorker(config); err != nil {
			log.Fatal(err)
		}
		os.Exit(0)
	}
}

type workerConfig struct {
	ID, Seed uint64
	Store    storeKind
	Addrs    []string
	Proxies  map[string]string // what to dial for each server's address
	Database string
	Lease    time.Duration
	Load     load

	NoFence, NoReplicaAck bool
}

type load struct {
	Accounts, TellersPerWorker int
	// BareLeases is how many leases with no transaction a teller takes for each transfer.
	BareLeases int
	// Calm is how many transfers must commit between two faults.
	Calm int64
}

// An order is a line of a worker's input. The worker answers each with a report that has no ID.
type order string

const (
	rest           order = "rest"             // finish the transfers under way and start no more
	work           order = "work"             // undo rest
	stallAfterLock order = "stall after lock" // start one more transfer, and stop it there
	stallAfterRead order = "stall after read"
	resume         order = "resume" // let that transfer go on
)

type outcome int

const (
	unknown outcome = iota // also while the transfer is running
	committed
	aborted
	stale    // aborted by the fence
	notBegun // the acquire failed
	stuck    // the acquire timed out
	bare     // no transaction was meant
)

// A report is what a worker knows of a transfer. A later one replaces an earlier one.
type report struct {
	ID       int64
	Accounts [2]int
	Fences   [2]int64
	Outcome  outcome
	// The lease is known to have been live from Locked to Live, unless Live is zero.
	Called, Locked, Live, Returned int64
}

// now reads a clock that all processes share.
func now() int64 {
	var ts unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &ts); err != nil {
		panic(err)
	}
	return ts.Nano()
}

func accountKey(account int) string { return fmt.Sprint("wallet:", account) }

type worker struct {
	load   load
	locks  *lockrt.Client
	db     *lockrt.DB[pgx.Tx]
	lastID atomic.Int64
	gate   sync.RWMutex // each transfer reads it, and rest writes it
	done   atomic.Bool

	mu  sync.Mutex // guards out
	out *bufio.Writer
}

func runWorker(encoded string) error {
	logging.Disable()
	var config workerConfig
	if err := json.Unmarshal([]byte(encoded), &config); err != nil {
		return err
	}
	locks, err := config.connect()
	if err != nil {
		return err
	}
	pool, err := pgxpool.New(context.Background(), config.Database+"&pool_max_conns=8")
	if err != nil {
		return err
	}
	w := &worker{load: config.Load, locks: locks, db: lockrt.Pgx(pool.BeginTx, pgx.TxOptions{}), out: bufio.NewWriter(os.Stdout)}
	w.lastID.Store(int64(config.ID) << 32)
	if !config.NoFence {
		w.db = w.db.Fenced(lockrt.PostgreSQL)
	}

	var running sync.WaitGroup
	for teller := range uint64(config.Load.TellersPerWorker) {
		rng := rand.New(rand.NewPCG(config.Seed, config.ID<<8|teller+1))
		running.Go(func() { w.tell(rng) })
	}
	w.obey(rand.New(rand.NewPCG(config.Seed, config.ID<<8)), &running)
	w.done.Store(true)
	running.Wait()
	return errors.Join(w.out.Flush(), locks.Close())
}

func (c workerConfig) connect() (*lockrt.Client, error) {
	opts := []lockrt.Option{lockrt.WithLease(c.Lease), lockrt.WithMaxWait(stuckAfter)}
	if c.NoReplicaAck {
		opts = append(opts, lockrt.WithReplicas(0))
	}
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		if proxy, ok := c.Proxies[addr]; ok {
			addr = proxy
		}
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
	var nodes []*redis.Client
	switch c.Store {
	case onSentinel:
		return lockrt.New(redis.NewFailoverClient(&redis.FailoverOptions{MasterName: testserver.MasterName, SentinelAddrs: c.Addrs, Dialer: dial}), opts...)
	case onCluster:
		return lockrt.New(redis.NewClusterClient(&redis.ClusterOptions{Addrs: c.Addrs, Dialer: dial}), opts...)
	case onZooKeeper:
		return zookeeper.New(zookeeper.Config{Servers: c.Addrs, SessionTimeout: 2 * c.Lease, Dial: dial}, opts...)
	}
	for _, addr := range c.Addrs {
		nodes = append(nodes, redis.NewClient(&redis.Options{Addr: addr, Dialer: dial}))
	}
	if c.Store == onQuorum {
		return lockrt.NewQuorum(nodes, opts...)
	}
	return lockrt.New(nodes[0], opts...)
}

// obey carries out orders until the input ends.
//
//lockvet:ignore lock-leak a worker that was told to rest stays at rest
func (w *worker) obey(rng *rand.Rand, running *sync.WaitGroup) {
	resumed := make(chan struct{})
	for input := bufio.NewScanner(os.Stdin); input.Scan(); w.send(report{}) {
		switch o := order(input.Text()); o {
		case rest:
			w.gate.Lock()
		case work:
			w.gate.Unlock()
		case resume:
			close(resumed)
			resumed = make(chan struct{})
		default:
			settled := make(chan struct{})
			s := stall{at: o, reached: sync.OnceFunc(func() { close(settled) }), until: resumed}
			running.Go(func() {
				defer s.reached() // if the transfer failed before it got there
				w.transfer(rng, s, false)
			})
			<-settled
		}
	}
}

func (w *worker) tell(rng *rand.Rand) {
	for turn := 0; !w.done.Load(); turn++ {
		w.gate.RLock()
		result := w.transfer(rng, stall{}, turn%(w.load.BareLeases+1) > 0)
		w.gate.RUnlock()
		if result != committed && result != bare {
			time.Sleep(rand.N(20 * time.Millisecond))
		}
	}
}

// A stall holds one transfer at a point, so that a fault is sure to find a holder there.
type stall struct {
	at      order
	reached func()
	until   <-chan struct{}
}

// pass returns at once, unless point is where to stall.
func (s stall) pass(point order, meanwhile func()) {
	if s.at != point {
		return
	}
	s.reached()
	for {
		select {
		case <-s.until:
			return
		case <-time.After(time.Millisecond):
			meanwhile()
		}
	}
}

func (w *worker) transfer(rng *rand.Rand, s stall, lockOnly bool) outcome {
	accounts := w.load.Accounts
	from, amount := rng.IntN(accounts), 1+rng.Int64N(100)
	r := report{ID: w.lastID.Add(1), Accounts: [2]int{from, (from + 1 + rng.IntN(accounts-1)) % accounts}, Called: now()}
	keys := []string{accountKey(r.Accounts[0]), accountKey(r.Accounts[1])}
	lease, err := w.locks.MultiLock(context.Background(), keys...)
	if err != nil {
		if r.Outcome, r.Returned = notBegun, now(); errors.Is(err, lockrt.ErrTimeout) {
			r.Outcome = stuck
		}
		w.send(r)
		return r.Outcome
	}
	r.Locked, r.Fences = now(), [2]int64{lease.Fence(keys[0]), lease.Fence(keys[1])}
	witness := func() {
		if t := now(); lease.Context().Err() == nil {
			r.Live = t
		}
	}
	witness()
	if lockOnly {
		r.Outcome = bare
	} else {
		w.send(r)
		s.pass(stallAfterLock, witness)
		r.Outcome = outcomeOf(w.db.Transact(lease.Context(), w.locks, keys, func(ctx context.Context, tx pgx.Tx) error {
			return moveMoney(ctx, tx, &r, amount, func() { s.pass(stallAfterRead, witness) })
		}))
		witness()
	}
	_ = lease.Release(context.Background()) // a loss shows in Live
	r.Returned = now()
	w.send(r)
	return r.Outcome
}

// moveMoney reads and then writes, taking no row lock between, so two holders lose money.
func moveMoney(ctx context.Context, tx pgx.Tx, r *report, amount int64, between func()) error {
	var seen [2]int64
	if err := tx.QueryRow(ctx, "SELECT a.balance, b.balance FROM accounts a, accounts b WHERE a.id = $1 AND b.id = $2",
		r.Accounts[0], r.Accounts[1]).Scan(&seen[0], &seen[1]); err != nil {
		return err
	}
	between()
	_, err := tx.Exec(ctx, `WITH logged AS (INSERT INTO ledger VALUES ($1, $2, $3, $4))
		UPDATE accounts SET balance = CASE id WHEN $5 THEN $3 - $2 ELSE $4 + $2 END WHERE id IN ($5, $6)`,
		r.ID, amount, seen[0], seen[1], r.Accounts[0], r.Accounts[1])
	return err
}

func outcomeOf(err error) outcome {
	switch {
	case err == nil:
		return committed
	case errors.Is(err, lockrt.ErrCommitUnknown):
		return unknown
	case errors.Is(err, lockrt.ErrStaleFence):
		return stale
	}
	return aborted
}

func (w *worker) send(r report) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := json.NewEncoder(w.out).Encode(r)
	if err == nil && r.Outcome != bare {
		err = w.out.Flush() // a kill must not hide a transfer that went on to commit
	}
	if err != nil {
		panic(err)
	}
}
