// Package jobs runs one job at a time.
package jobs

import (
	"context"
	"time"
)

type Cache interface {
	Add(ctx context.Context, key, value string, ttl time.Duration) (bool, error)
	Delete(ctx context.Context, keys ...string) error
}

type Runner struct{ Cache Cache }

func (r Runner) Run(ctx context.Context, id string, fn func()) {
	if ok, err := r.Cache.Add(ctx, "running:"+id, time.Now().String(), time.Minute); err != nil || !ok {
		return
	}
	defer r.Cache.Delete(ctx, "running:"+id) // BUG: may delete another holder's lock // wired `^running:\*.*\(unsafe-release\)$`
	fn()
}
