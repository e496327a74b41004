package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

// A stageObserver writes what it hears into the stage's log.
type stageObserver struct{ *stage }

func (o stageObserver) Acquiring(_ context.Context, a lockrt.Attempt) lockrt.Watcher {
	o.record(fmt.Sprint(a.Class, a.Keys))
	return o
}

func (o stageObserver) Waited(wait time.Duration, err error) { o.tell("waited", wait, err) }
func (o stageObserver) Renewed(err error)                    { o.tell("renewed", 0, err) }
func (o stageObserver) Ended(hold time.Duration, err error)  { o.tell("ended", hold, err) }

func (o stageObserver) tell(event string, d time.Duration, err error) {
	reason, _, _ := strings.Cut(fmt.Sprint(err), ": keys")
	o.record(fmt.Sprintf("%s %v %s", event, d, reason))
}

func (s *stage) hold(locks *lockrt.Client, d time.Duration, keys ...string) error {
	return locks.Do(context.Background(), keys, func(context.Context) error {
		time.Sleep(d)
		return nil
	})
}

func TestObserverFollowsALease(t *testing.T) {
	onStage(t, func(_ *testing.T, s *stage) {
		s.waits = map[string]time.Duration{"wallet:1": time.Second, "stuck": time.Hour}
		observed := s.locks.With(lockrt.WithObserver(stageObserver{s}))
		s.wantErr(s.hold(observed, 15*time.Second, "job", "stock:2", "stock:1", "wallet:1"), nil)
		s.wantLog("funds+stock+other[wallet:1 stock:1 stock:2 job]", "lock wallet:1", "waited 1s <nil>",
			"renewed 0s <nil>", "free wallet:1", "ended 15s <nil>")

		s.wantErr(s.hold(observed, 0, "stuck"), lockrt.ErrTimeout)
		s.wantLog("other[stuck]", "waited 1m0s "+lockrt.ErrTimeout.Error())

		s.wantErr(s.hold(s.locks, 0, "unobserved"), nil)
		s.wantLog("lock unobserved", "free unobserved")
	})
}

func TestObserverHearsOfALossOnce(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		lease, err := s.locks.With(lockrt.WithObserver(stageObserver{s})).Lock(t.Context(), "seat:1")
		s.wantErr(err, nil)
		s.loseLeases()
		s.wantErr(lease.Release(t.Context()), lockrt.ErrLost)
		s.wantLog("seat[seat:1]", "lock seat:1", "waited 0s <nil>", "ended 10s "+lockrt.ErrLost.Error(), "free seat:1")
	}, lockrt.WithOrder(lockrt.Class{Name: "seat"}))
}

func (o stageObserver) Write(line []byte) (int, error) {
	_, withoutTime, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	o.record(withoutTime)
	return len(line), nil
}

func TestLoggerReportsWhatIsSlowOrLost(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.waits = map[string]time.Duration{"stock:1": 2 * time.Second}
		logger := slog.New(slog.NewTextHandler(stageObserver{s}, &slog.HandlerOptions{Level: slog.LevelDebug}))
		locks := s.locks.With(lockrt.WithLogger(logger, time.Second, 5*time.Second))

		s.wantErr(s.hold(locks, time.Second, "a\nb"), nil)
		time.Sleep(time.Minute)
		s.wantLog("lock a\nb", "free a\nb", `level=DEBUG msg="lease released" class=other keys="[a\nb]" wait=0s hold=1s`)

		_, err := locks.Lock(t.Context(), "stock:1")
		s.wantErr(err, nil)
		s.loseLeases()
		s.wantLog("lock stock:1",
			`level=WARN msg="slow wait for lock" class=stock keys=[stock:1] wait=2s`,
			`level=WARN msg="lock held for long" class=stock keys=[stock:1] wait=2s hold=5s`,
			`level=ERROR msg="lease lost" class=stock keys=[stock:1] wait=2s hold=10s error="lockvet: lease lost: keys [\"stock:1\"]"`)
	})
}

func TestLoadSheddingRefusesAKeyWhileItsWaitIsOverdue(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.waits = map[string]time.Duration{"stock:1": 10 * time.Second}
		holder, err := s.locks.Lock(t.Context(), "stock:1")
		s.wantErr(err, nil)
		waiter := make(chan error)
		go func() { waiter <- s.hold(s.locks, 0, "stock:1") }()
		time.Sleep(2 * time.Second)

		s.wantErr(s.hold(s.locks, 0, "wallet:1", "stock:1"), lockrt.ErrShed) //lockvet:ignore class-order it is shed before it waits
		s.wantErr(s.hold(s.locks, 0, "stock:2"), nil)
		_, err = s.locks.TryLock(t.Context(), "stock:1")
		s.wantErr(err, lockrt.ErrTaken)
		s.wantErr(s.locks.Do(holder.Context(), []string{"stock:1"}, func(context.Context) error { return nil }), nil)

		s.wantErr(errors.Join(holder.Release(t.Context()), <-waiter, s.hold(s.locks, 0, "stock:1")), nil)
	}, lockrt.WithLoadShedding(time.Second))
}

// A stageBreaker logs each outcome, and refuses with its error.
type stageBreaker struct {
	*stage
	refusal error
}

func (b *stageBreaker) Allow() (func(error), error) {
	return func(failure error) { b.record(fmt.Sprint("failed: ", failure != nil)) }, b.refusal
}

func TestBreakerHearsOfASlowWaitBeforeItEnds(t *testing.T) {
	onStage(t, func(_ *testing.T, s *stage) {
		s.waits = map[string]time.Duration{"slow": 10 * time.Second}
		breaker := &stageBreaker{stage: s}
		locks := s.locks.With(lockrt.WithBreaker(time.Second, breaker))
		s.wantErr(s.hold(locks, time.Minute, "quick"), nil)
		s.wantLog("lock quick", "failed: false", "free quick")
		s.wantErr(s.hold(locks, 0, "slow"), nil)
		s.wantLog("failed: true", "lock slow", "free slow")
		s.wantErr(s.hold(locks.With(lockrt.WithMaxWait(time.Millisecond)), 0, "slow"), lockrt.ErrTimeout)
		s.wantLog("failed: true")

		breaker.refusal = errors.New("open")
		err := s.hold(locks.With(lockrt.WithObserver(stageObserver{s})), 0, "quick")
		s.wantErr(err, lockrt.ErrShed)
		s.wantErr(err, breaker.refusal)
		s.wantLog("other[quick]", "waited 0s "+lockrt.ErrShed.Error()+": open")
	})
}

func TestObservingOptionsRefuseNonsense(t *testing.T) {
	onStage(t, func(_ *testing.T, s *stage) {
		for _, option := range []lockrt.Option{
			lockrt.WithObserver(nil),
			lockrt.WithLogger(nil, time.Second, time.Second),
			lockrt.WithLogger(slog.Default(), 0, time.Second),
			lockrt.WithLoadShedding(0),
			lockrt.WithBreaker(time.Second, nil),
		} {
			s.wantErr(s.hold(s.locks.With(option), 0, "key"), lockrt.ErrInvalid)
		}
		s.wantLog()
	})
}
