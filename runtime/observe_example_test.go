package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func ExampleWithLogger() {
	locks, pool := openShop()
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{
		Level: slog.LevelDebug,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if kind := attr.Value.Kind(); kind == slog.KindTime || kind == slog.KindDuration {
				return slog.Attr{} // they differ from run to run
			}
			return attr
		},
	}))
	locks = locks.With(lockrt.WithLogger(logger, time.Minute, time.Hour))

	err := locks.Do(context.Background(), []string{"stock:42", "wallet:7"}, func(context.Context) error { return nil })
	fmt.Println(errors.Join(err, pool.Close()))
	// Output:
	// level=DEBUG msg="lease released" class=funds+stock keys="[wallet:7 stock:42]"
	// <nil>
}

func ExampleWithLoadShedding() {
	locks, pool := openShop()
	locks = locks.With(lockrt.WithLoadShedding(200 * time.Millisecond))

	err := locks.Do(context.Background(), []string{"stock:42"}, func(context.Context) error { return nil })
	fmt.Println("turned away:", errors.Is(err, lockrt.ErrShed), pool.Close())
	// Output: turned away: false <nil>
}
