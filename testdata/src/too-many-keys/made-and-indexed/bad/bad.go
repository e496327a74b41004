// Package bad shows a slice made with a constant length and filled by index.
package bad

import (
	"context"
	"fmt"
	"time"

	"github.com/bsm/redislock"
)

func Week(ctx context.Context, c *redislock.Client, room string, fn func() error) error {
	keys := make([]string, 7)
	for day := range keys {
		keys[day] = fmt.Sprintf("room:%s:%d", room, day)
	}
	l, err := c.ObtainMulti(ctx, keys, time.Minute, nil) // BUG: seven keys // want `^7 keys in one multi-lock.*\(too-many-keys\)$`
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	return fn()
}
