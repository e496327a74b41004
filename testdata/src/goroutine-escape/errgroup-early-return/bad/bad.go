// Package bad shows an early return that releases the lock without waiting for an errgroup.
package bad

import (
	"context"
	"fmt"
	"time"

	"github.com/bsm/redislock"
	"golang.org/x/sync/errgroup"
)

type Prices interface {
	Set(ctx context.Context, catalog, item string, cents int) error
}

type Repricer struct {
	locks  *redislock.Client
	prices Prices
}

func (r *Repricer) Apply(ctx context.Context, catalog string, prices map[string]int) error {
	lock, err := r.locks.Obtain(ctx, "catalog:"+catalog, time.Minute, nil)
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	var g errgroup.Group
	for item, cents := range prices {
		if cents <= 0 {
			return fmt.Errorf("bad price for %s", item) // BUG: releases while earlier goroutines still write
		}
		g.Go(func() error { return r.prices.Set(ctx, catalog, item, cents) }) // want `^goroutine started under catalog:\*.*\(goroutine-escape\)$`
	}
	return g.Wait()
}
