// Package good shows five keys held at once through nested calls.
package good

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

type Trips struct{ c *redislock.Client }

func (t *Trips) with(ctx context.Context, fn func() error, keys ...string) error {
	l, err := t.c.ObtainMulti(ctx, keys, time.Minute, nil)
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	return fn()
}

func (t *Trips) Book(ctx context.Context, id string, save func() error) error {
	return t.with(ctx, func() error { return t.extras(ctx, id, save) }, "flight:"+id, "hotel:"+id, "car:"+id)
}

func (t *Trips) extras(ctx context.Context, id string, save func() error) error {
	return t.with(ctx, save, "meal:"+id, "bag:"+id)
}
