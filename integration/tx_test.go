package integration

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	goruntime "runtime"
	"sync"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

var errDeclined = errors.New("declined")

func TestTransactions(t *testing.T) {
	accountTests{
		"concurrent debits all count": concurrentDebitsAllCount,
		"an error rolls back":         errorRollsBack,
		"a panic rolls back":          panicRollsBack,
		"cancelled in a statement":    cancelledInAStatement,
		"early release waits":         earlyReleaseWaits,
		"commit's reply is lost":      commitReplyIsLost,
		"commit lands late":           commitLandsLate,
		"rollback is lost":            rollbackIsLost,
	}.run(t, postgres, mariaDB)
}

func TestTransactionsOnPostgreSQL(t *testing.T) {
	accountTests{
		"a refused commit is known":          refusedCommitIsKnown,
		"a statement timeout frees the keys": statementTimeoutFreesTheKeys,
		"commit times out":                   commitTimesOut,
	}.run(t, postgres)
}

func concurrentDebitsAllCount(t *testing.T, a *account) {
	// A lock released even just before its commit would let the next debit read the old balance.
	a.proxy.DelayRequests(2 * time.Millisecond)
	var debits sync.WaitGroup
	for range 10 {
		debits.Go(func() {
			if err := a.debit(t.Context(), nil); err != nil {
				t.Error(err)
			}
		})
	}
	debits.Wait()
	a.wantBalance(0)
	a.wantEnded()
}

func errorRollsBack(t *testing.T, a *account) {
	wantErr(t, a.debit(t.Context(), func(context.Context, execFunc) error { return errDeclined }), errDeclined)
	a.wantEnded()
	a.wantBalance(100)
}

func panicRollsBack(t *testing.T, a *account) {
	defer func() {
		err, _ := recover().(error)
		wantErr(t, err, errDeclined)
		a.wantEnded()
		a.wantBalance(100)
	}()
	must(t, a.debit(t.Context(), func(context.Context, execFunc) error { panic(errDeclined) }))
}

func cancelledInAStatement(t *testing.T, a *account) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := a.debit(ctx, func(ctx context.Context, exec execFunc) error {
		time.AfterFunc(10*time.Millisecond, cancel)
		defer cancel()
		return exec(ctx, fmt.Sprintf(a.engine.sleep, 0.05))
	})
	wantErr(t, err, context.Canceled)
	a.wantEnded()
	a.wantBalance(100)
}

func earlyReleaseWaits(t *testing.T, a *account) {
	lease := a.lock()
	exec, handle, err := a.begin(lease.Context(), lease)
	must(t, err)
	must(t, lease.Release(t.Context()))
	must(t, a.setBalance(lease.Context(), exec, 90))
	a.wantLocked(true)
	must(t, handle.Commit())
	a.wantEnded()
	a.wantBalance(90)
}

func commitReplyIsLost(t *testing.T, a *account) {
	wantErr(t, a.debit(t.Context(), func(context.Context, execFunc) error {
		a.proxy.LoseReplyTo(a.engine.commit)
		return nil
	}), lockrt.ErrCommitUnknown)
	a.wantBalance(90)
	a.wantLocked(true)
}

func commitLandsLate(t *testing.T, a *account) {
	land := make(chan struct{})
	wantErr(t, a.debit(t.Context(), func(context.Context, execFunc) error {
		a.proxy.DeliverLate(a.engine.commit, land)
		return nil
	}), lockrt.ErrCommitUnknown)
	a.wantBalance(100)
	a.wantLocked(true)
	close(land)
	testserver.Await(t, "the commit to land", func() bool {
		balance, err := a.balance()
		return balance == 90 && err == nil
	})
}

func rollbackIsLost(t *testing.T, a *account) {
	err := a.debit(t.Context(), func(context.Context, execFunc) error {
		a.proxy.Cut()
		return errDeclined
	})
	wantErr(t, err, errDeclined)
	wantErr(t, err, lockrt.ErrRollbackUnconfirmed)
	a.wantLocked(true)
	a.wantBalance(100)
}

func refusedCommitIsKnown(t *testing.T, a *account) {
	for _, doom := range []string{
		"CREATE TEMP TABLE once (n INT UNIQUE DEFERRABLE INITIALLY DEFERRED); INSERT INTO once VALUES (1), (1)",
		"SELECT 1/0",
	} {
		err := a.debit(t.Context(), func(ctx context.Context, exec execFunc) error {
			_ = exec(ctx, doom) // the commit is to fail, and not the callback
			return nil
		})
		if err == nil || errors.Is(err, lockrt.ErrCommitUnknown) {
			t.Fatalf("after %q got %v, want a refusal", doom, err)
		}
		a.wantEnded()
		a.wantBalance(100)
	}
}

func statementTimeoutFreesTheKeys(t *testing.T, a *account) {
	err := a.debit(t.Context(), func(ctx context.Context, exec execFunc) error {
		must(t, exec(ctx, "SET LOCAL statement_timeout = 200"))
		return exec(ctx, fmt.Sprintf(a.engine.sleep, 60.0))
	})
	if err == nil || errors.Is(err, lockrt.ErrRollbackUnconfirmed) {
		t.Fatalf("got %v, want the statement's error alone", err)
	}
	a.wantEnded()
	a.wantBalance(100)
}

func commitTimesOut(t *testing.T, a *account) {
	a.library = a.withTimeout(time.Second)
	wantErr(t, a.debit(t.Context(), func(context.Context, execFunc) error {
		a.proxy.DropReplies(true)
		return nil
	}), lockrt.ErrCommitUnknown)
	a.proxy.Partition() // or pgx spends 15 seconds on closing the connection
	a.wantLocked(true)
}

func embeddedDatabase(t *testing.T) *sql.DB {
	return openSQL(t, "sqlite", filepath.Join(t.TempDir(), "test.db"))
}

func TestTransactNeedsNoServer(t *testing.T) {
	pool, locks := embeddedDatabase(t), newLocks(t, embeddedRedis(t))
	mustExec(t, pool, "CREATE TABLE stock (units INT)", "INSERT INTO stock VALUES (20)")
	db := lockrt.SQL(pool.BeginTx, nil)
	var orders sync.WaitGroup
	for range 20 {
		orders.Go(func() {
			if err := db.Transact(t.Context(), locks, []string{"stock:1"}, func(ctx context.Context, tx *sql.Tx) error {
				var units int
				if err := tx.QueryRowContext(ctx, "SELECT units FROM stock").Scan(&units); err != nil {
					return err
				}
				_, err := tx.ExecContext(ctx, "UPDATE stock SET units = ?", units-1)
				return err
			}); err != nil {
				t.Error(err)
			}
		})
	}
	orders.Wait()
	var units int
	must(t, pool.QueryRow("SELECT units FROM stock").Scan(&units))
	if units != 0 {
		t.Fatalf("%d units are left of 20 after 20 orders", units)
	}
}

func TestDroppedHandleDoesNotKeepItsKeysForEver(t *testing.T) {
	pool, locks := embeddedDatabase(t), newLocks(t, embeddedRedis(t), lockrt.WithLease(2*time.Second))
	lease, err := locks.Lock(t.Context(), "stock:1")
	must(t, err)
	tx, err := pool.Begin()
	must(t, err)
	_, err = lockrt.SQL(pool.BeginTx, nil).AfterCommit(t.Context(), lease, tx)
	must(t, errors.Join(err, tx.Commit(), lease.Release(t.Context()))) //lockvet:ignore early-unlock the misuse is what is tested
	testserver.Await(t, "the key to be free", func() bool {
		goruntime.GC()
		next, err := locks.TryLock(t.Context(), "stock:1")
		return err == nil && next.Release(t.Context()) == nil
	})
}
