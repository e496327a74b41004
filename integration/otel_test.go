package integration

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
	"github.com/lockvet/lockvet/runtime/lockotel"
)

// series returns each counter's or gauge's value, and each histogram's count.
func series(t *testing.T, reader sdkmetric.Reader) map[string]float64 {
	t.Helper()
	var collected metricdata.ResourceMetrics
	must(t, reader.Collect(context.Background(), &collected))
	values := map[string]float64{}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		set := func(labels attribute.Set, value float64) {
			values[m.Name+" "+labels.Encoded(attribute.DefaultEncoder())] = value
		}
		switch data := m.Data.(type) {
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				set(point.Attributes, float64(point.Count))
			}
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				set(point.Attributes, float64(point.Value))
			}
		case metricdata.Gauge[float64]:
			for _, point := range data.DataPoints {
				set(point.Attributes, point.Value)
			}
		}
	}
	return values
}

func TestOpenTelemetryNamesClassesAndNoKeys(t *testing.T) {
	t.Parallel()
	reader, spans := sdkmetric.NewManualReader(), tracetest.NewSpanRecorder()
	tracers := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	observer, err := lockotel.New(sdkmetric.NewMeterProvider(sdkmetric.WithReader(reader)), tracers)
	must(t, err)
	rdb := embeddedRedis(t)
	locks := newLocks(t, rdb, lockrt.WithObserver(observer), lockrt.WithLease(2*time.Second))
	ctx, request := tracers.Tracer("test").Start(t.Context(), "request")

	_, err = locks.MultiLock(ctx, "stock:secret", "wallet:secret")
	must(t, err)
	_, err = locks.With(lockrt.WithMaxWait(300*time.Millisecond)).Lock(ctx, "stock:secret")
	wantErr(t, err, lockrt.ErrTimeout)
	const renewed, oldest = "lockvet.renewals class=funds+stock,outcome=ok", "lockvet.hold.oldest class=funds+stock"
	testserver.Await(t, "a renewal", func() bool { return series(t, reader)[renewed] > 0 })
	if age := series(t, reader)[oldest]; age < 0.3 {
		t.Errorf("the oldest lease is %g seconds old, though a wait for it timed out", age)
	}
	must(t, rdb.Del(ctx, "stock:secret").Err())
	testserver.Await(t, "the loss", func() bool { return series(t, reader)[oldest] == 0 })

	got := series(t, reader)
	delete(got, renewed)
	if want := map[string]float64{
		"lockvet.wait.duration class=funds+stock,outcome=ok":   1,
		"lockvet.wait.duration class=stock,outcome=timeout":    1,
		"lockvet.hold.duration class=funds+stock,outcome=lost": 1,
		"lockvet.timeouts class=stock":                         1,
		"lockvet.timeouts class=funds+stock":                   0,
		"lockvet.losses class=funds+stock":                     1,
		"lockvet.losses class=stock":                           0,
		"lockvet.hold.oldest class=stock":                      0,
		oldest:                                                 0,
	}; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got metrics\n%v\nwant\n%v", got, want)
	}

	var gotSpans []string
	for _, span := range spans.Ended() {
		labels := attribute.NewSet(span.Attributes()...)
		gotSpans = append(gotSpans, fmt.Sprint(span.Name(), " ", labels.Encoded(attribute.DefaultEncoder()), " ", span.Status(), span.Events()))
		if !span.Parent().Equal(request.SpanContext()) {
			t.Errorf("%s is not a child of the request", span.Name())
		}
	}
	if want := []string{
		"lockvet.wait class=funds+stock,outcome=ok {Unset } []",
		"lockvet.wait class=stock,outcome=timeout {Error timeout} []",
		"lockvet.hold class=funds+stock,outcome=lost {Error lost} []",
	}; !slices.Equal(gotSpans, want) {
		t.Errorf("got spans %q, want %q", gotSpans, want)
	}
}
