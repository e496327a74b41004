package runtime

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// WithLogger logs an error for a lost lease, and warnings for a wait of slowWait or more,
// a lease that is still held after longHold, and a failed renewal or release. At debug
// level it also logs each lease's keys, wait and hold, and each failed acquire.
func WithLogger(logger *slog.Logger, slowWait, longHold time.Duration) Option {
	if logger == nil || slowWait <= 0 || longHold <= 0 {
		return func(*settings) error { return store.Invalidf("WithLogger needs a logger and two positive durations") }
	}
	return WithObserver(&logObserver{logger, slowWait, longHold})
}

type logObserver struct {
	logger             *slog.Logger
	slowWait, longHold time.Duration
}

func (o *logObserver) Acquiring(ctx context.Context, attempt Attempt) Watcher {
	return &logWatcher{logObserver: o, values: ctx, attempt: attempt}
}

type logWatcher struct {
	*logObserver
	values  context.Context // for handlers that log a trace's id
	attempt Attempt
	wait    time.Duration
	alarm   *time.Timer
}

func (w *logWatcher) Waited(wait time.Duration, err error) {
	w.wait = wait
	if wait >= w.slowWait {
		w.log(slog.LevelWarn, "slow wait for lock", 0, err)
	} else if err != nil {
		w.log(slog.LevelDebug, "lock not acquired", 0, err)
	}
	if err == nil {
		// A stuck holder never releases, so this cannot be left to Ended.
		w.alarm = time.AfterFunc(w.longHold, func() { w.log(slog.LevelWarn, "lock held for long", w.longHold, nil) })
	}
}

func (w *logWatcher) Renewed(err error) {
	if err != nil {
		w.log(slog.LevelWarn, "lease not renewed", 0, err)
	}
}

func (w *logWatcher) Ended(hold time.Duration, err error) {
	w.alarm.Stop()
	switch {
	case errors.Is(err, ErrLost):
		w.log(slog.LevelError, "lease lost", hold, err)
	case err != nil:
		w.log(slog.LevelWarn, "lease not released", hold, err)
	default:
		w.log(slog.LevelDebug, "lease released", hold, nil)
	}
}

func (w *logWatcher) log(level slog.Level, message string, hold time.Duration, err error) {
	if !w.logger.Enabled(w.values, level) {
		return
	}
	attrs := []slog.Attr{slog.String("class", w.attempt.Class), slog.Any("keys", w.attempt.Keys), slog.Duration("wait", w.wait)}
	if hold > 0 {
		attrs = append(attrs, slog.Duration("hold", hold))
	}
	if err != nil {
		attrs = append(attrs, slog.Any("error", err))
	}
	w.logger.LogAttrs(w.values, level, message, attrs...)
}
