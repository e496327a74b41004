// Package bad shows a wrapper that prefixes each of six keys before one multi-lock.
package bad

import (
	"context"
	"slices"
	"time"

	"github.com/bsm/redislock"
)

type Locks struct {
	c      *redislock.Client
	tenant string
}

func (l *Locks) All(ctx context.Context, keys ...string) (*redislock.Lock, error) {
	full := make([]string, 0, len(keys))
	for _, k := range keys {
		full = append(full, l.tenant+":"+k)
	}
	slices.Sort(full)
	return l.c.ObtainMulti(ctx, full, time.Minute, nil)
}

func Close(ctx context.Context, l *Locks, fn func() error) error {
	held, err := l.All(ctx, "sales", "costs", "tax", "wages", "rent", "loans") // BUG: six keys // want `^6 keys in one multi-lock.*\(too-many-keys\)$`
	if err != nil {
		return err
	}
	defer held.Release(ctx)
	return fn()
}
