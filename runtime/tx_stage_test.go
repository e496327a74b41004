package runtime_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lockvet/lockvet/internal/store"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// A stage is a lock store and a database that write one log, on a clock that the test
// owns. The same promises are tested on real servers in the integration module.
type stage struct {
	t     *testing.T
	locks *lockrt.Client
	pool  *sql.DB
	db    *lockrt.DB[*sql.Tx]

	// These are set before the database is used. Ending a transaction takes endTime.
	commitErr, rollbackErr error
	endTime                time.Duration
	// waits says how long it takes to get a key.
	waits map[string]time.Duration

	mu       sync.Mutex // guards the rest
	log      []string
	renewErr error
}

const stageLease = 30 * time.Second

func onStage(t *testing.T, test func(t *testing.T, s *stage), opts ...lockrt.Option) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &stage{t: t, endTime: time.Second}
		var err error
		if s.locks, err = lockrt.NewWithStore(stageStore{s}, opts...); err != nil {
			t.Fatal(err)
		}
		s.pool = sql.OpenDB(stageConn{s})
		s.db = lockrt.SQL(s.pool.BeginTx, nil)
		test(t, s)
		time.Sleep(time.Hour)
		s.wantErr(errors.Join(s.locks.Close(), s.pool.Close()), nil)
	})
}

func (s *stage) record(event string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = append(s.log, event)
}

// wantLog checks what has happened since the last check.
func (s *stage) wantLog(want ...string) {
	s.t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.log, want) {
		s.t.Fatalf("got events %q, want %q", s.log, want)
	}
	s.log = nil
}

func (s *stage) wantErr(err, want error) {
	s.t.Helper()
	if !errors.Is(err, want) {
		s.t.Fatalf("got error %v, want %v", err, want)
	}
}

// wantExpiry checks that key, last renewed less than a third of a lease ago, is left to expire.
func (s *stage) wantExpiry(key string) {
	s.t.Helper()
	time.Sleep(stageLease / 2)
	s.wantLog()
	time.Sleep(stageLease/2 + time.Second)
	s.wantLog("free " + key)
}

// loseLeases returns once a renewal has found every lease lost.
func (s *stage) loseLeases() {
	s.mu.Lock()
	s.renewErr = store.ErrLost
	s.mu.Unlock()
	time.Sleep(stageLease / 2)
}

type stageStore struct{ *stage }

func (stageStore) Close() error { return nil }

func (s stageStore) Acquire(ctx context.Context, req store.Request) (store.Hold, error) {
	ctx, cancel := req.Context(ctx)
	defer cancel()
	if req.Try && s.waits[req.Keys[0].Name] > 0 {
		return nil, store.ErrTaken
	}
	select {
	case <-time.After(s.waits[req.Keys[0].Name]):
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	s.record("lock " + req.Keys[0].Name)
	return stageHold{s.stage, req.Keys[0].Name, time.Now().Add(req.Lease)}, nil
}

type stageHold struct {
	*stage
	key    string
	expiry time.Time
}

func (stageHold) Fence(int) int64     { return 1 }
func (h stageHold) Expiry() time.Time { return h.expiry }

func (h stageHold) Renew() (time.Time, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Now().Add(stageLease), h.renewErr
}

func (h stageHold) Release() error {
	h.record("free " + h.key)
	return nil
}

// A stageConn takes a duration for a statement, and runs for that long.
type stageConn struct{ *stage }

func (c stageConn) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (stageConn) Driver() driver.Driver                          { return nil }
func (stageConn) Prepare(string) (driver.Stmt, error)            { return nil, errors.ErrUnsupported }
func (stageConn) Close() error                                   { return nil }

func (c stageConn) Begin() (driver.Tx, error) {
	c.record("begin")
	return c, nil
}

func (c stageConn) ExecContext(ctx context.Context, query string, _ []driver.NamedValue) (driver.Result, error) {
	duration, _ := time.ParseDuration(query) // any other statement takes no time
	select {
	case <-time.After(duration):
		c.record("statement")
		return driver.ResultNoRows, nil
	case <-ctx.Done():
		c.record("interrupted")
		return nil, ctx.Err()
	}
}

func (c stageConn) Commit() error   { return c.end("commit", c.commitErr) }
func (c stageConn) Rollback() error { return c.end("rollback", c.rollbackErr) }

func (c stageConn) end(event string, err error) error {
	time.Sleep(c.endTime)
	c.record(event)
	return err
}
