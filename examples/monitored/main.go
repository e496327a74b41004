// Command monitored serves a shop whose locks report to Prometheus and to the log,
// and whose circuit breaker turns buyers away while waits are long.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"log/slog"
	"net/http"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/redis/go-redis/v9"
	"github.com/sony/gobreaker/v2"
	otelprometheus "go.opentelemetry.io/otel/exporters/prometheus"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/trace/noop"

	lockrt "github.com/lockvet/lockvet/runtime"
	"github.com/lockvet/lockvet/runtime/lockotel"
)

const (
	slowWait    = 250 * time.Millisecond
	longHold    = 10 * time.Second
	sellingTime = 100 * time.Millisecond
	slowInARow  = 3
)

func main() {
	listen := flag.String("listen", "127.0.0.1:2112", "`host:port` to serve on")
	flag.Parse()
	embedded, err := miniredis.Run()
	if err != nil {
		log.Fatal(err)
	}
	shop, err := newShop(redis.NewClient(&redis.Options{Addr: embedded.Addr()}))
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *listen, Handler: shop, ReadHeaderTimeout: 5 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func newShop(rdb *redis.Client) (http.Handler, error) {
	registry := prometheus.NewRegistry()
	exporter, err := otelprometheus.New(otelprometheus.WithRegisterer(registry))
	if err != nil {
		return nil, err
	}
	observer, err := lockotel.New(sdkmetric.NewMeterProvider(sdkmetric.WithReader(exporter)), noop.NewTracerProvider())
	if err != nil {
		return nil, err
	}
	breaker := gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     10 * time.Second,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= slowInARow },
	})
	locks, err := lockrt.New(rdb,
		lockrt.WithObserver(observer),
		lockrt.WithLogger(slog.Default(), slowWait, longHold),
		lockrt.WithBreaker(slowWait, breaker),
	)
	if err != nil {
		return nil, err
	}

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("POST /buy/{sku}", func(w http.ResponseWriter, r *http.Request) {
		switch err := locks.Do(r.Context(), []string{"stock:" + r.PathValue("sku")}, sell); {
		case errors.Is(err, lockrt.ErrShed):
			http.Error(w, "busy, try again soon", http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, "the sale failed", http.StatusInternalServerError)
		}
	})
	return mux, nil
}

// sell stands for the work under the lock.
func sell(ctx context.Context) error {
	select {
	case <-time.After(sellingTime):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
