// Package bad shows a hand-made lock's exported Lock method that polls by a package constant until a
// timeout.
package bad

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/redis/go-redis/v9"
)

const poll = 100 * time.Millisecond

type Lock struct {
	rdb        redis.Cmdable
	key, token string
}

func (l *Lock) try(ctx context.Context) error {
	ok, err := l.rdb.SetNX(ctx, l.key, l.token, time.Minute).Result()
	if err != nil {
		return fmt.Errorf("lock %s: %w", l.key, err)
	}
	if !ok {
		return fmt.Errorf("lock %s is held", l.key)
	}
	return nil
}

func (l *Lock) Wait(ctx context.Context, limit time.Duration) error {
	for end := time.Now().Add(limit); time.Now().Before(end); time.Sleep(poll) { // BUG: a fixed short pause // want `^l\.key is retried every 100ms.*\(spin\)$`
		if l.try(ctx) == nil {
			return nil
		}
	}
	return os.ErrDeadlineExceeded
}
