package integration

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestFence(t *testing.T) {
	tests := accountTests{}
	for name, test := range (accountTests{
		"refuses a stale holder":       fenceRefusesAStaleHolder,
		"refuses a stale outer holder": fenceRefusesAStaleOuterHolder,
		"accepts the same holder":      fenceAcceptsTheSameHolder,
		"makes the next holder wait":   fenceMakesTheNextHolderWait,
		"takes any key":                fenceTakesAnyKey,
		"keeps other keys apart":       fenceKeepsOtherKeysApart,
	}) {
		tests[name] = func(t *testing.T, a *account) {
			a.library = a.fenced(a.engine.dialect)
			test(t, a)
		}
	}
	tests.run(t, postgres, mariaDB)
}

func fenceRefusesAStaleHolder(t *testing.T, a *account) {
	stale := a.lock("stock:" + a.key)
	must(t, a.debit(stale.Context(), nil))
	a.evict()
	must(t, a.debit(t.Context(), nil))

	must(t, stale.Context().Err()) // it has not noticed
	_, _, err := a.begin(t.Context(), stale)
	wantErr(t, err, lockrt.ErrStaleFence)
	err = a.debit(stale.Context(), nil)
	wantErr(t, err, lockrt.ErrStaleFence)
	wantErr(t, err, lockrt.ErrLost)
	a.wantBalance(80)
	must(t, a.debit(t.Context(), nil)) // the refused transactions hold no row
}

func fenceRefusesAStaleOuterHolder(t *testing.T, a *account) {
	stale := a.lock()
	a.evict()
	must(t, a.debit(t.Context(), nil))
	wantErr(t, a.transact(stale.Context(), a.locks, []string{"stock:" + a.key}, func(ctx context.Context, exec execFunc) error {
		return a.setBalance(ctx, exec, 0)
	}), lockrt.ErrStaleFence)
	a.wantBalance(90)
}

func fenceAcceptsTheSameHolder(t *testing.T, a *account) {
	lease := a.lock()
	for range 3 {
		must(t, a.debit(lease.Context(), nil))
	}
	a.wantBalance(70)
}

// Were the fence checked at the commit, both debits would read 100.
func fenceMakesTheNextHolderWait(t *testing.T, a *account) {
	next := make(chan error, 1)
	must(t, a.debit(t.Context(), func(context.Context, execFunc) error {
		a.evict()
		go func() { next <- a.debit(t.Context(), nil) }()
		time.Sleep(200 * time.Millisecond) // too little can only let a broken fence pass
		return nil
	}))
	must(t, <-next)
	a.wantBalance(80)
}

func fenceTakesAnyKey(t *testing.T, a *account) {
	keys := []string{"'; DROP TABLE accounts; -- ? $1 @name", "\x00\xff", strings.Repeat("long", 5000), "case", "CASE "}
	for range 2 {
		must(t, a.transact(t.Context(), a.locks, keys, func(ctx context.Context, exec execFunc) error {
			return a.setBalance(ctx, exec, 90)
		}))
	}
	a.wantBalance(90)
}

func fenceKeepsOtherKeysApart(t *testing.T, a *account) {
	lease := a.lock("stock:"+a.key, "coupon:"+a.key)
	_, handle, err := a.begin(t.Context(), lease)
	must(t, err)
	// Neither is held up by the open transaction, and neither outdoes its fences.
	nothing := func(context.Context, execFunc) error { return nil }
	must(t, a.transact(t.Context(), a.locks, []string{"other:" + a.key, "another:" + a.key}, nothing))
	must(t, a.transact(t.Context(), newLocks(t, a.rdb, lockrt.WithPrefix("tenant:")), []string{a.key}, nothing))
	must(t, handle.Commit())
	must(t, a.debit(lease.Context(), nil))
}

func TestDocumentedPruningKeepsRecentFences(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/transactions.md")
	must(t, err)
	pool := openSQL(t, "pgx", testserver.StartPostgres(t).DSN())
	mustExec(t, pool, lockrt.PostgreSQL.FenceTable(),
		fmt.Sprintf("INSERT INTO lockvet_fences VALUES ('idle', %d), ('recent', %d)", time.Now().AddDate(0, 0, -8).UnixMicro(), time.Now().AddDate(0, 0, -6).UnixMicro()),
		regexp.MustCompile(`DELETE FROM lockvet_fences .*`).FindString(string(page)))
	var left string
	must(t, pool.QueryRow("SELECT string_agg(name, ' ') FROM lockvet_fences").Scan(&left))
	if left != "recent" {
		t.Errorf("the rows left are %q", left)
	}
}
