// Package bad shows a payment lock taken behind an interface while stock is held.
package bad

import (
	"context"
	"database/sql"

	"github.com/go-redsync/redsync/v4"
)

type Refunder interface {
	Refund(ctx context.Context, order string) error
}

type Shelf interface {
	PutBack(ctx context.Context, item string) error
}

type cardRefunder struct {
	rs *redsync.Redsync
	db *sql.DB
}

func (c *cardRefunder) Refund(ctx context.Context, order string) error {
	mu := c.rs.NewMutex("payment:" + order)
	if err := mu.LockContext(ctx); err != nil {
		return err
	}
	defer mu.UnlockContext(ctx)
	_, err := c.db.ExecContext(ctx, "UPDATE charges SET refunded = true WHERE order_id = $1", order)
	return err
}

type Returns struct {
	rs       *redsync.Redsync
	refunder Refunder
	shelf    Shelf
}

func NewReturns(rs *redsync.Redsync, db *sql.DB, shelf Shelf) *Returns {
	return &Returns{rs: rs, refunder: &cardRefunder{rs: rs, db: db}, shelf: shelf}
}

func (r *Returns) Accept(ctx context.Context, order, item string) error {
	mu := r.rs.NewMutex("stock:" + item)
	if err := mu.LockContext(ctx); err != nil {
		return err
	}
	defer mu.UnlockContext(ctx)
	if err := r.shelf.PutBack(ctx, item); err != nil {
		return err
	}
	return r.refunder.Refund(ctx, order) // BUG: funds taken while stock is held // want `^payment:\* locked while stock:\* is held.*\(class-order\)$`
}
