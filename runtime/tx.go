package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

const (
	defaultTxTimeout = 30 * time.Second

	// statementGrace is how long a cancelled transaction may go on. A driver interrupts
	// a statement by closing its connection, and then cannot confirm the rollback.
	statementGrace = time.Second
)

// A DB runs transactions of type T under locks. Make one with [SQL], [Pgx] or [Gorm],
// and share it as you share the pool behind it.
type DB[T any] struct {
	driver  driver[T]
	dialect Dialect // zero: no fence
	timeout time.Duration
	invalid error // why the DB cannot be used
}

func newDB[T any](d driver[T], hasDatabase bool) *DB[T] {
	db := &DB[T]{driver: d, timeout: defaultTxTimeout}
	if !hasDatabase {
		db.invalid = store.Invalidf("nil database")
	}
	return db
}

// Fenced returns a DB whose transactions begin by recording the fence of each write key
// in the table of [Dialect.FenceTable], and fail with [ErrStaleFence] if a later holder
// has been there. That stops a stale holder that has not yet learnt of its loss.
func (db *DB[T]) Fenced(dialect Dialect) *DB[T] {
	fenced := *db
	fenced.dialect = dialect
	if dialect != PostgreSQL && dialect != MySQL {
		fenced.invalid = store.Invalidf("unknown dialect %d", dialect)
	}
	return &fenced
}

// WithTimeout returns a DB that allows d each to begin, to check the fences, and to
// commit or roll back. The default is 30 seconds.
func (db *DB[T]) WithTimeout(d time.Duration) *DB[T] {
	bounded := *db
	bounded.timeout = d
	if d <= 0 {
		bounded.invalid = store.Invalidf("a timeout of %v is not positive", d)
	}
	return &bounded
}

func (db *DB[T]) check() error {
	if db == nil || db.driver.begin == nil {
		return store.Invalidf("DB not made by SQL, Pgx or Gorm")
	}
	return db.invalid
}

// Transact locks keys, begins a transaction, runs fn, commits, and only then releases.
// It rolls back instead if fn fails or panics, ctx has ended or the lease is lost.
//
// A nil error means that the transaction committed, and [ErrCommitUnknown] that it may
// have. Any other error means that it did not.
//
// The context of fn carries the lease and ends with it. It also ends a second after
// ctx does, which lets a running statement finish and the rollback be confirmed.
func (db *DB[T]) Transact(ctx context.Context, locks *Client, keys []string, fn func(ctx context.Context, tx T) error) (err error) {
	if err := db.check(); err != nil {
		return err
	}
	if fn == nil {
		return store.Invalidf("nil function")
	}
	lease, err := locks.MultiLock(ctx, keys...)
	if err != nil {
		return err
	}
	// The result is the transaction's alone: an error after a commit would invite a second one.
	defer func() { _ = lease.Release(ctx) }()

	// database/sql rolls back in the background when this context ends, so only we may end it.
	detached, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	tx, err := db.begin(lease.bind(ctx), detached, abort)
	if err != nil {
		return err
	}
	work, stop := outlast(ctx)
	defer stop()
	work = lease.bind(work)
	handle, err := db.tie(work, lease, tx, abort)
	if err != nil {
		return withEnd(ctx, err)
	}
	defer func() {
		if handle.claim() {
			err = join(err, handle.rollBack())
		}
	}()
	if err := withEnd(ctx, fn(work, db.driver.bind(work, tx))); err != nil {
		return join(err, lease.err())
	}
	return handle.Commit()
}

// begin begins a transaction on detached, and aborts that if ctx ends meanwhile.
func (db *DB[T]) begin(ctx, detached context.Context, abort func()) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, db.timeout)
	defer cancel()
	stop := context.AfterFunc(ctx, abort)
	tx, err := db.driver.begin(detached)
	if stop() && err == nil {
		return tx, nil
	}
	if err == nil {
		_ = db.driver.rollback(detached, tx) // it is empty, so it does not matter when it ends
	}
	return tx, fmt.Errorf("lockvet: beginning a transaction: %w", withEnd(ctx, err))
}

// AfterCommit ties lease to tx, which has just begun, and returns the handle through
// which to end tx. Until then [Lease.Release] cancels nothing and waits its turn.
// If AfterCommit fails, it has rolled tx back.
//
// Begin tx, and run its statements, on the lease's context. One that a request can
// cancel leads to [ErrRollbackUnconfirmed], and to keys that stay until they expire.
func (db *DB[T]) AfterCommit(ctx context.Context, lease *Lease, tx T) (*Tx, error) {
	switch {
	case db == nil || db.driver.begin == nil:
		return nil, db.check()
	case ctx == nil || isNil(tx):
		return nil, store.Invalidf("nil context or transaction")
	}
	work, stop := outlast(ctx)
	defer stop()
	return db.tie(work, lease, tx, func() {})
}

// tie pins lease, and the leases that it is nested in, to tx, and checks their fences.
// abort interrupts a driver that ends a transaction on the context that began it.
func (db *DB[T]) tie(ctx context.Context, lease *Lease, tx T, abort func()) (*Tx, error) {
	handle := &Tx{
		values:   context.WithoutCancel(ctx),
		timeout:  db.timeout,
		abort:    abort,
		commit:   func(ctx context.Context) error { return db.driver.commit(ctx, tx) },
		rollback: func(ctx context.Context) error { return db.driver.rollback(ctx, tx) },
	}
	err := db.invalid
	if err == nil {
		err = handle.pin(lease)
	}
	if err == nil && db.dialect != 0 {
		err = db.checkFences(ctx, handle.leases, tx)
	}
	if err != nil {
		return nil, join(err, handle.Rollback())
	}
	return handle, nil
}

// outlast returns a context that ends statementGrace after parent, or at once if
// parent ends because a lease is lost.
func outlast(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		if !errors.Is(context.Cause(parent), ErrLost) {
			select {
			case <-time.After(statementGrace):
			case <-ctx.Done():
			}
		}
		cancel(context.Cause(parent))
	})
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// withEnd adds to err, which may be nil, why ctx has ended, if it has.
func withEnd(ctx context.Context, err error) error {
	return join(join(err, ctx.Err()), context.Cause(ctx))
}

// join is errors.Join on one line. It returns a lone error as it is, and repeats none.
func join(first, second error) error {
	if first == nil || second == nil || errors.Is(first, second) {
		return cmp.Or(first, second)
	}
	return fmt.Errorf("%w; %w", first, second)
}
