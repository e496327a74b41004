// Package good shows booking and cancelling that both lock wallet, then stock.
package good

import (
	"context"

	"example.com/fixtures/class-order/undo-path-reversed/good/dlock"
)

type Bookings interface {
	Book(ctx context.Context, user, item string) error
	Cancel(ctx context.Context, user, item string) error
}

type Desk struct {
	locks    *dlock.Manager
	bookings Bookings
}

func (d *Desk) Book(ctx context.Context, user, item string) error {
	wallet, err := d.locks.Acquire(ctx, "wallet", user)
	if err != nil {
		return err
	}
	defer wallet.Close()
	stock, err := d.locks.Acquire(ctx, "stock", item)
	if err != nil {
		return err
	}
	defer stock.Close()
	return d.bookings.Book(ctx, user, item)
}

func (d *Desk) Cancel(ctx context.Context, user, item string) error {
	wallet, err := d.locks.Acquire(ctx, "wallet", user)
	if err != nil {
		return err
	}
	defer wallet.Close()
	stock, err := d.locks.Acquire(ctx, "stock", item)
	if err != nil {
		return err
	}
	defer stock.Close()
	return d.bookings.Cancel(ctx, user, item)
}
