// Package bad shows a loop from one to three that adds two keys each time.
package bad

import (
	"context"
	"fmt"
	"time"

	"github.com/bsm/redislock"
)

func Hold(ctx context.Context, c *redislock.Client, fn func() error) error {
	var keys []string
	for floor := 1; floor <= 3; floor++ {
		keys = append(keys, fmt.Sprintf("lift:%d", floor), fmt.Sprintf("door:%d", floor))
	}
	l, err := c.ObtainMulti(ctx, keys, time.Minute, nil) // BUG: six keys // want `^6 keys in one multi-lock.*\(too-many-keys\)$`
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	return fn()
}
