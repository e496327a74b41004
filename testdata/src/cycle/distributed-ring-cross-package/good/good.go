// Package good shows three distributed keys taken in one total order across packages.
package good

import (
	"context"

	"example.com/fixtures/cycle/distributed-ring-cross-package/good/fleet"
)

type Dispatch struct {
	locks *fleet.Locks
	plan  fleet.Plan
}

func (d *Dispatch) Prepare(ctx context.Context, driver, truck, route string) error {
	if err := fleet.Seat(ctx, d.locks, d.plan, driver, truck); err != nil {
		return err
	}
	return fleet.Load(ctx, d.locks, d.plan, truck, route)
}

func (d *Dispatch) Brief(ctx context.Context, route, driver string) error {
	return d.locks.With(ctx, "driver:"+driver, func(ctx context.Context) error {
		return d.locks.With(ctx, "route:"+route, func(ctx context.Context) error {
			return d.plan.Link(ctx, route, driver)
		})
	})
}
