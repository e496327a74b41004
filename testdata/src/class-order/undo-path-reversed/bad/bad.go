// Package bad shows a cancel path that reverses the order of the booking path; the declared order
// makes it class-order, not cycle.
package bad

import (
	"context"

	"example.com/fixtures/class-order/undo-path-reversed/bad/dlock"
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
	stock, err := d.locks.Acquire(ctx, "stock", item)
	if err != nil {
		return err
	}
	defer stock.Close()
	wallet, err := d.locks.Acquire(ctx, "wallet", user) // BUG: funds taken while stock is held // want `^lock:wallet:\* locked while lock:stock:\* is held.*\(class-order\)$`
	if err != nil {
		return err
	}
	defer wallet.Close()
	return d.bookings.Cancel(ctx, user, item)
}
