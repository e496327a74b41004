package lockotel_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	lockrt "github.com/lockvet/lockvet/runtime"
	"github.com/lockvet/lockvet/runtime/lockotel"
)

func ExampleNew() {
	// A service passes otel.GetMeterProvider() and otel.GetTracerProvider().
	observer, err := lockotel.New(metricnoop.NewMeterProvider(), tracenoop.NewTracerProvider())
	if err != nil {
		log.Fatal(err)
	}
	server, err := miniredis.Run()
	if err != nil {
		log.Fatal(err)
	}
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr()})
	locks, err := lockrt.New(rdb, lockrt.WithObserver(observer))
	if err != nil {
		log.Fatal(err)
	}

	err = locks.Do(context.Background(), []string{"stock:42"}, func(context.Context) error { return nil })
	fmt.Println(errors.Join(err, locks.Close(), rdb.Close()))
	server.Close()
	// Output: <nil>
}
