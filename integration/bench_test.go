package integration

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// A form runs one transaction, which updates the row that key guards.
type form func(ctx context.Context, key string, update func(context.Context, *sql.Tx) error) error

// BenchmarkTransactions shows what each form adds to a transaction with no lock.
func BenchmarkTransactions(b *testing.B) {
	const callers = 16
	pool := openSQL(b, postgres.driver, testserver.StartPostgres(b).DSN())
	pool.SetMaxIdleConns(callers)
	mustExec(b, pool, lockrt.PostgreSQL.FenceTable(), "CREATE TABLE stock (sku INT PRIMARY KEY, units BIGINT)",
		fmt.Sprintf("INSERT INTO stock SELECT generate_series(0, %d), 0", callers))
	locks := newLocks(b, testserver.AnyRedis(b).Start(b).Client(b))
	db := lockrt.SQL(pool.BeginTx, nil)

	for _, f := range []struct {
		name string
		run  form
	}{
		{"unlocked", unlockedForm(pool)},
		{"Transact", transactForm(db, locks)},
		{"AfterCommit", afterCommitForm(pool, db, locks)},
		{"fenced", transactForm(db.Fenced(lockrt.PostgreSQL), locks)},
	} {
		for _, n := range []int{1, callers} {
			b.Run(fmt.Sprint(f.name, "/", n), func(b *testing.B) { f.run.measure(b, n) })
		}
	}
}

func (f form) measure(b *testing.B, callers int) {
	var started atomic.Int64
	var wg sync.WaitGroup
	for sku := range callers {
		wg.Go(func() {
			for started.Add(1) <= int64(b.N) {
				if err := f(b.Context(), fmt.Sprint("stock:", sku), func(ctx context.Context, tx *sql.Tx) error {
					_, err := tx.ExecContext(ctx, "UPDATE stock SET units = units + 1 WHERE sku = $1", sku)
					return err
				}); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	wg.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "tx/s")
}

func unlockedForm(pool *sql.DB) form {
	return func(ctx context.Context, _ string, update func(context.Context, *sql.Tx) error) error {
		tx, err := pool.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		if err := update(ctx, tx); err != nil {
			return err
		}
		return tx.Commit()
	}
}

func transactForm(db *lockrt.DB[*sql.Tx], locks *lockrt.Client) form {
	return func(ctx context.Context, key string, update func(context.Context, *sql.Tx) error) error {
		return db.Transact(ctx, locks, []string{key}, update)
	}
}

func afterCommitForm(pool *sql.DB, db *lockrt.DB[*sql.Tx], locks *lockrt.Client) form {
	return func(ctx context.Context, key string, update func(context.Context, *sql.Tx) error) error {
		lease, err := locks.Lock(ctx, key)
		if err != nil {
			return err
		}
		defer func() { _ = lease.Release(ctx) }()
		ctx = lease.Context()
		tx, err := pool.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		handle, err := db.AfterCommit(ctx, lease, tx)
		if err != nil {
			return err
		}
		defer func() { _ = handle.Rollback() }()
		if err := update(ctx, tx); err != nil {
			return err
		}
		return handle.Commit()
	}
}
