// Package lockotel reports the runtime's locks as OpenTelemetry metrics and spans.
// They carry a key's class and never the key, nor an error's text, which would name it.
package lockotel

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/lockvet/lockvet/internal/store"
	lockrt "github.com/lockvet/lockvet/runtime"
)

const (
	scope      = "github.com/lockvet/lockvet/runtime/lockotel"
	classKey   = attribute.Key("class")
	outcomeKey = attribute.Key("outcome")
)

// New returns an observer for [lockrt.WithObserver]. Make one for a process, and give
// it to all of its clients. For no metrics or no spans, pass a no-op provider.
func New(meters metric.MeterProvider, tracers trace.TracerProvider) (lockrt.Observer, error) {
	if meters == nil || tracers == nil {
		return nil, store.Invalidf("nil provider")
	}
	meter := meters.Meter(scope)
	o := &observer{tracer: tracers.Tracer(scope), held: map[string]map[*watcher]time.Time{}}
	var errs []error
	histogram := func(name, description string) metric.Float64Histogram {
		h, err := meter.Float64Histogram(name, metric.WithDescription(description), metric.WithUnit("s"),
			metric.WithExplicitBucketBoundaries(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60))
		errs = append(errs, err)
		return h
	}
	counter := func(name, description string) metric.Int64Counter {
		c, err := meter.Int64Counter(name, metric.WithDescription(description))
		errs = append(errs, err)
		return c
	}
	o.waits = histogram("lockvet.wait.duration", "How long acquires took.")
	o.holds = histogram("lockvet.hold.duration", "How long leases lasted.")
	o.timeouts = counter("lockvet.timeouts", "Acquires that timed out.")
	o.renewals = counter("lockvet.renewals", "Attempts to renew a lease.")
	o.losses = counter("lockvet.losses", "Leases that were lost.")
	_, err := meter.Float64ObservableGauge("lockvet.hold.oldest", metric.WithUnit("s"),
		metric.WithDescription("The age of the oldest lease that is held."), metric.WithFloat64Callback(o.observeOldest))
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	return o, nil
}

type observer struct {
	tracer                     trace.Tracer
	waits, holds               metric.Float64Histogram
	timeouts, renewals, losses metric.Int64Counter

	mu   sync.Mutex                        // guards held
	held map[string]map[*watcher]time.Time // for each class seen, when each live lease began
}

func (o *observer) observeOldest(_ context.Context, gauge metric.Float64Observer) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for class, leases := range o.held {
		var oldest time.Duration
		for _, since := range leases {
			oldest = max(oldest, time.Since(since))
		}
		gauge.Observe(oldest.Seconds(), metric.WithAttributes(classKey.String(class)))
	}
	return nil
}

func (o *observer) Acquiring(ctx context.Context, attempt lockrt.Attempt) lockrt.Watcher {
	w := &watcher{observer: o, parent: context.WithoutCancel(ctx), class: attempt.Class}
	o.mu.Lock()
	_, seen := o.held[w.class]
	if !seen {
		o.held[w.class] = map[*watcher]time.Time{}
	}
	o.mu.Unlock()
	if !seen {
		// A counter that first appears at 1 has no increase to alert on.
		o.timeouts.Add(w.parent, 0, w.labels())
		o.losses.Add(w.parent, 0, w.labels())
	}
	w.startSpan("lockvet.wait")
	return w
}

type watcher struct {
	*observer
	parent context.Context
	class  string
	span   trace.Span // of the wait, and then of the hold
}

func (w *watcher) Waited(wait time.Duration, err error) {
	w.waits.Record(w.parent, wait.Seconds(), w.labels(outcome(err)))
	w.endSpan(err)
	if errors.Is(err, lockrt.ErrTimeout) {
		w.timeouts.Add(w.parent, 1, w.labels())
	}
	if err != nil {
		return
	}
	w.startSpan("lockvet.hold")
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[w.class][w] = time.Now()
}

func (w *watcher) Renewed(err error) { w.renewals.Add(w.parent, 1, w.labels(outcome(err))) }

func (w *watcher) Ended(hold time.Duration, err error) {
	w.holds.Record(w.parent, hold.Seconds(), w.labels(outcome(err)))
	w.endSpan(err)
	if errors.Is(err, lockrt.ErrLost) {
		w.losses.Add(w.parent, 1, w.labels())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.held[w.class], w)
}

func (w *watcher) labels(more ...attribute.KeyValue) metric.MeasurementOption {
	return metric.WithAttributes(append(more, classKey.String(w.class))...)
}

func (w *watcher) startSpan(name string) {
	_, w.span = w.tracer.Start(w.parent, name, trace.WithAttributes(classKey.String(w.class)))
}

func (w *watcher) endSpan(err error) {
	result := outcome(err)
	w.span.SetAttributes(result)
	if err != nil && !errors.Is(err, lockrt.ErrTaken) {
		w.span.SetStatus(codes.Error, result.Value.AsString())
	}
	w.span.End()
}

var outcomes = []struct {
	err  error
	name string
}{
	{nil, "ok"},
	{lockrt.ErrTaken, "taken"},
	{lockrt.ErrTimeout, "timeout"},
	{lockrt.ErrShed, "shed"},
	{lockrt.ErrLost, "lost"},
	{lockrt.ErrNotReplicated, "not_replicated"},
	{lockrt.ErrUnavailable, "unavailable"},
	{lockrt.ErrClosed, "closed"},
	{context.Canceled, "cancelled"},
}

func outcome(err error) attribute.KeyValue {
	for _, o := range outcomes {
		if errors.Is(err, o.err) {
			return outcomeKey.String(o.name)
		}
	}
	return outcomeKey.String("error")
}
