// Package good shows an iterator that gives five attempts.
package good

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/redis/rueidis/rueidislock"
)

func attempts(n int, pause time.Duration) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
			time.Sleep(pause)
		}
	}
}

func Do(ctx context.Context, l rueidislock.Locker, id string, fn func(context.Context) error) error {
	for range attempts(5, 10*time.Millisecond) {
		ctx, cancel, err := l.TryWithContext(ctx, "scan:"+id)
		if err != nil {
			continue
		}
		err = fn(ctx)
		cancel()
		return err
	}
	return errors.New("busy")
}
