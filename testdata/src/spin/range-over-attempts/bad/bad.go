// Package bad shows attempts that an iterator paces with a fixed pause.
package bad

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
	for range attempts(500, 10*time.Millisecond) { // BUG: 500 quick tries // want `^scan:\* is retried every 10ms.*\(spin\)$`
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
