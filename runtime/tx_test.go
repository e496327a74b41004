package runtime_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	goruntime "runtime"
	"testing"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

var errSoldOut = errors.New("sold out")

func (s *stage) transact(ctx context.Context, fn func(context.Context, *sql.Tx) error) error {
	return s.db.Transact(ctx, s.locks, []string{"stock:1"}, fn)
}

func statementOf(duration string) func(context.Context, *sql.Tx) error {
	return func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, duration)
		return err
	}
}

func TestTransactReleasesAfterCommit(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.wantErr(s.transact(t.Context(), statementOf("5m")), nil)
		s.wantLog("lock stock:1", "begin", "statement", "commit", "free stock:1")
	})
}

func TestTransactReleasesAfterRollback(t *testing.T) {
	endings := map[string]func(cancel func()) error{
		"error":  func(func()) error { return errSoldOut },
		"panic":  func(func()) error { panic(errSoldOut) },
		"goexit": func(func()) error { goruntime.Goexit(); return nil },
		"cancel": func(cancel func()) error { cancel(); time.Sleep(time.Minute); return nil },
	}
	wants := map[string]string{"error": "sold out", "panic": "panic: sold out", "cancel": "context canceled"}
	for name, ending := range endings {
		t.Run(name, func(t *testing.T) {
			onStage(t, func(t *testing.T, s *stage) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				result := make(chan string, 1)
				go func() {
					defer close(result)
					defer func() {
						if value := recover(); value != nil {
							result <- fmt.Sprint("panic: ", value)
						}
					}()
					result <- fmt.Sprint(s.transact(ctx, func(context.Context, *sql.Tx) error { return ending(cancel) }))
				}()
				if got := <-result; got != wants[name] {
					t.Errorf("got %q, want %q", got, wants[name])
				}
				s.wantLog("lock stock:1", "begin", "rollback", "free stock:1")
			})
		})
	}
}

func TestTransactLetsAShortStatementOutlastItsDeadline(t *testing.T) {
	for duration, event := range map[string]string{"500ms": "statement", "1h": "interrupted"} {
		onStage(t, func(t *testing.T, s *stage) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			s.wantErr(s.transact(ctx, statementOf(duration)), context.DeadlineExceeded)
			s.wantLog("lock stock:1", "begin", event, "rollback", "free stock:1")
		})
	}
}

func TestTransactFinishesACommitThatHasStarted(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.endTime = 20 * time.Second
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		s.wantErr(s.transact(ctx, statementOf("0s")), nil)
		s.wantLog("lock stock:1", "begin", "statement", "commit", "free stock:1")
	})
}

func TestTransactDoesNotWaitForEverForAConnection(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.pool.SetMaxOpenConns(1)
		conn, err := s.pool.Conn(t.Context())
		s.wantErr(err, nil)
		s.wantErr(s.transact(t.Context(), statementOf("0s")), context.DeadlineExceeded)
		s.wantLog("lock stock:1", "free stock:1")
		s.wantErr(conn.Close(), nil)
	})
}

func TestTransactRefusesToCommitUnderALostLease(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.wantErr(s.transact(t.Context(), func(ctx context.Context, _ *sql.Tx) error {
			s.loseLeases()
			s.wantErr(context.Cause(ctx), lockrt.ErrLost)
			return nil
		}), lockrt.ErrLost)
		s.wantLog("lock stock:1", "begin", "rollback", "free stock:1")
	})
}

func TestTransactReportsACommitThatOutlivedItsLease(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.endTime = 2 * time.Second
		s.wantErr(s.transact(t.Context(), statementOf("0s")), nil)
		s.wantLog("lock stock:1", "begin", "statement", "free stock:1", "commit")
	}, lockrt.WithFixedLease(time.Second))
}

type sqlStateError string

func (e sqlStateError) Error() string    { return "SQLSTATE " + string(e) }
func (e sqlStateError) SQLState() string { return string(e) }

func TestCommitErrorIsUnknownUnlessTheDatabaseRefused(t *testing.T) {
	for commitErr, refused := range map[error]bool{
		sqlStateError("40001"): true,
		sqlStateError("23505"): true,
		errors.New("Error 1213 (40001): Deadlock found when trying to get lock"): true,
		sqlStateError("40003"):                                  false,
		sqlStateError("57P01"):                                  false,
		errors.New("Error 1927 (70100): Connection was killed"): false,
		io.ErrUnexpectedEOF:                                     false,
	} {
		onStage(t, func(t *testing.T, s *stage) {
			s.commitErr = commitErr
			err := s.transact(t.Context(), statementOf("0s"))
			s.wantErr(err, commitErr)
			if errors.Is(err, lockrt.ErrCommitUnknown) == refused {
				t.Fatalf("got %v, but refused is %t", err, refused)
			}
			if refused {
				s.wantLog("lock stock:1", "begin", "statement", "commit", "free stock:1")
				return
			}
			s.wantLog("lock stock:1", "begin", "statement", "commit")
			s.wantExpiry("stock:1")
		})
	}
}

func TestUnconfirmedRollbackLeavesTheKeysToExpire(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.rollbackErr = io.ErrUnexpectedEOF
		err := s.transact(t.Context(), func(context.Context, *sql.Tx) error { return errSoldOut })
		s.wantErr(err, errSoldOut)
		s.wantErr(err, lockrt.ErrRollbackUnconfirmed)
		s.wantLog("lock stock:1", "begin", "rollback")
		s.wantExpiry("stock:1")
	})
}

func TestCommitThatHangsStopsRenewal(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.endTime = 10 * time.Minute
		s.wantErr(s.transact(t.Context(), statementOf("0s")), nil)
		s.wantLog("lock stock:1", "begin", "statement", "free stock:1", "commit")
	})
}

func TestUnknownCommitKeepsTheKeysOfAnEnclosingLease(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.commitErr = io.ErrUnexpectedEOF
		s.wantErr(s.locks.Do(t.Context(), []string{"wallet:1"}, func(ctx context.Context) error {
			time.Sleep(2 * time.Second)
			return s.transact(ctx, statementOf("0s"))
		}), lockrt.ErrCommitUnknown)
		s.wantLog("lock wallet:1", "lock stock:1", "begin", "statement", "commit")
		time.Sleep(stageLease)
		s.wantLog("free wallet:1", "free stock:1")
	})
}

// tied begins a transaction on ctx and ties a new lease to it.
func (s *stage) tied(ctx context.Context) (*lockrt.Lease, *sql.Tx, *lockrt.Tx) {
	s.t.Helper()
	lease, err := s.locks.Lock(ctx, "stock:1")
	s.wantErr(err, nil)
	tx, err := s.pool.BeginTx(ctx, nil)
	s.wantErr(err, nil)
	handle, err := s.db.AfterCommit(ctx, lease, tx)
	s.wantErr(err, nil)
	s.wantLog("lock stock:1", "begin")
	return lease, tx, handle
}

func TestAfterCommitPutsOffAnEarlyRelease(t *testing.T) {
	for event, end := range map[string]func(*lockrt.Tx) error{"commit": (*lockrt.Tx).Commit, "rollback": (*lockrt.Tx).Rollback} {
		onStage(t, func(t *testing.T, s *stage) {
			lease, _, handle := s.tied(t.Context())
			s.wantErr(lease.Release(t.Context()), nil)
			time.Sleep(10 * stageLease)
			s.wantErr(lease.Context().Err(), nil)
			s.wantLog()

			s.wantErr(end(handle), nil)
			s.wantLog(event, "free stock:1")
			s.wantErr(context.Cause(lease.Context()), lockrt.ErrReleased)
			s.wantErr(handle.Rollback(), sql.ErrTxDone)
			s.wantErr(handle.Commit(), sql.ErrTxDone)
			s.wantLog()
		})
	}
}

func TestAfterCommitLeavesTheReleaseToItsCaller(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		lease, _, handle := s.tied(t.Context())
		s.wantErr(handle.Commit(), nil)
		time.Sleep(10 * stageLease)
		s.wantLog("commit")
		s.wantErr(lease.Release(t.Context()), nil)
		s.wantLog("free stock:1")
	})
}

func TestAfterCommitRefusesToCommitUnderALostLease(t *testing.T) {
	onStage(t, func(_ *testing.T, s *stage) {
		_, _, handle := s.tied(context.Background())
		s.loseLeases()
		s.wantErr(handle.Commit(), lockrt.ErrLost)
		s.wantLog("rollback")
	})
}

func TestAfterCommitOutlivesABackgroundRollback(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		ctx, cancel := context.WithCancel(t.Context())
		lease, _, handle := s.tied(ctx)
		cancel()
		time.Sleep(s.endTime / 2)
		s.wantErr(handle.Rollback(), lockrt.ErrRollbackUnconfirmed)
		s.wantErr(lease.Release(ctx), nil)
		s.wantLog()
		time.Sleep(s.endTime)
		s.wantLog("rollback")
		s.wantExpiry("stock:1")
	})
}

func TestAfterCommitRollsBackWhenItFails(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		released, err := s.locks.Lock(t.Context(), "stock:1")
		s.wantErr(errors.Join(err, released.Release(t.Context())), nil)
		s.wantLog("lock stock:1", "free stock:1")
		for lease, want := range map[*lockrt.Lease]error{released: lockrt.ErrReleased, nil: lockrt.ErrInvalid} {
			tx, err := s.pool.BeginTx(t.Context(), nil)
			s.wantErr(err, nil)
			_, err = s.db.AfterCommit(t.Context(), lease, tx)
			s.wantErr(err, want)
			s.wantLog("begin", "rollback")
		}
	})
}

func TestTransactTouchesNothingOnBadInput(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		ctx, keys, fn := t.Context(), []string{"stock:1"}, statementOf("0s")
		_, nilTx := s.db.AfterCommit(ctx, nil, nil)
		for _, err := range []error{
			nilTx,
			s.db.Transact(ctx, nil, keys, fn),
			s.db.Transact(ctx, s.locks, nil, fn),
			s.db.Transact(ctx, s.locks, keys, nil),
			s.db.Fenced(0).Transact(ctx, s.locks, keys, fn),
			s.db.WithTimeout(0).Transact(ctx, s.locks, keys, fn),
			lockrt.SQL[*sql.Tx](nil, nil).Transact(ctx, s.locks, keys, fn),
			new(lockrt.DB[*sql.Tx]).Transact(ctx, s.locks, keys, fn),
		} {
			s.wantErr(err, lockrt.ErrInvalid)
		}
		s.wantLog()
	})
}
