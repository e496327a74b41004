package integration

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// An account is one test's row of 100, its lock, and a library that reaches the
// database through a proxy.
type account struct {
	library
	t      *testing.T
	engine engine
	id     int64
	key    string
	locks  *lockrt.Client
	rdb    *redis.Client
	proxy  *testserver.Proxy
	direct *sql.DB
}

var lastAccount atomic.Int64

type accountTests map[string]func(t *testing.T, a *account)

// run runs each test with each library, on one server an engine.
func (tests accountTests) run(t *testing.T, engines ...engine) {
	t.Parallel()
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			rdb, addr := testserver.AnyRedis(t).Start(t).Admin, e.start(t)
			direct := openSQL(t, e.driver, e.dsn(addr))
			mustExec(t, direct, e.dialect.FenceTable(), "CREATE TABLE accounts (id BIGINT PRIMARY KEY, balance BIGINT)")
			for libraryName, open := range e.libraries {
				for name, test := range tests {
					t.Run(libraryName+"/"+name, func(t *testing.T) {
						a := &account{t: t, engine: e, id: lastAccount.Add(1), locks: newLocks(t, rdb), rdb: rdb, direct: direct}
						a.key, a.proxy = fmt.Sprint("wallet:", a.id), testserver.StartProxy(t, addr)
						dsn := e.dsn(a.proxy.Addr)
						a.library = open(t, openSQL(t, e.driver, dsn), dsn)
						mustExec(t, direct, fmt.Sprintf("INSERT INTO accounts VALUES (%d, 100)", a.id))
						test(t, a)
					})
				}
			}
		})
	}
}

func mustExec(t testing.TB, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := db.Exec(statement)
		must(t, err)
	}
}

func (a *account) setBalance(ctx context.Context, exec execFunc, balance int) error {
	return exec(ctx, fmt.Sprintf("UPDATE accounts SET balance = %d WHERE id = %d", balance, a.id))
}

// debit takes 10 by reading and then writing, which only a lock makes safe, and then runs after.
func (a *account) debit(ctx context.Context, after func(context.Context, execFunc) error) error {
	return a.transact(ctx, a.locks, []string{a.key}, func(ctx context.Context, exec execFunc) error {
		balance, err := a.balance()
		if err == nil {
			err = a.setBalance(ctx, exec, balance-10)
		}
		if err == nil && after != nil {
			err = after(ctx, exec)
		}
		return err
	})
}

func (a *account) balance() (balance int, err error) {
	err = a.direct.QueryRow(fmt.Sprint("SELECT balance FROM accounts WHERE id = ", a.id)).Scan(&balance)
	return balance, err
}

func (a *account) wantBalance(want int) {
	a.t.Helper()
	if got, err := a.balance(); got != want || err != nil {
		a.t.Fatalf("balance is %d, %v; want %d", got, err, want)
	}
}

func (a *account) wantLocked(want bool) {
	a.t.Helper()
	lease, err := a.locks.TryLock(context.Background(), a.key)
	if err == nil {
		err = lease.Release(context.Background())
	}
	if errors.Is(err, lockrt.ErrTaken) != want || !want && err != nil {
		a.t.Fatalf("trying the lock gave %v, but locked should be %t", err, want)
	}
}

// wantEnded checks that no transaction has the row, and that the lock is free.
func (a *account) wantEnded() {
	a.t.Helper()
	mustExec(a.t, a.direct, fmt.Sprintf("SELECT balance FROM accounts WHERE id = %d FOR UPDATE NOWAIT", a.id))
	a.wantLocked(false)
}

// lock takes the account's key until the test ends.
func (a *account) lock(more ...string) *lockrt.Lease {
	a.t.Helper()
	lease, err := a.locks.MultiLock(context.Background(), append(more, a.key)...)
	must(a.t, err)
	a.t.Cleanup(func() { _ = lease.Release(context.Background()) }) // many tests lose or release it
	return lease
}

// evict removes the key behind its holder's back, as an empty restart would.
func (a *account) evict() {
	a.t.Helper()
	must(a.t, a.rdb.Del(context.Background(), a.key).Err())
}
