package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	lockrt "github.com/lockvet/lockvet/runtime"
)

// The reasons to turn an order down.
var (
	errNoMoney    = errors.New("too little money")
	errSoldOut    = errors.New("sold out")
	errCouponUsed = errors.New("coupon used up")
)

// An order is one unit of an item, paid from a wallet and a coupon.
type order struct {
	requestID, user, sku, coupon string
	cents                        int64
}

type shop struct {
	locks *lockrt.Client
	db    *lockrt.DB[*sql.Tx]
}

// checkout places an order, unless its request id has been seen. That makes it
// safe to call again after any error, lockrt.ErrCommitUnknown too.
func (s *shop) checkout(ctx context.Context, o order) error {
	keys := []string{"coupon:" + o.coupon, "stock:" + o.sku, "wallet:" + o.user} // in any order
	return s.db.Transact(ctx, s.locks, keys, func(ctx context.Context, tx *sql.Tx) error {
		if isNew, err := record(ctx, tx, o); !isNew {
			return err
		}
		if err := wallets.take(ctx, tx, o.user, o.cents); err != nil {
			return err
		}
		if err := stock.take(ctx, tx, o.sku, 1); err != nil {
			return err
		}
		return coupons.take(ctx, tx, o.coupon, 1)
	})
}

func record(ctx context.Context, tx *sql.Tx, o order) (isNew bool, err error) {
	result, err := tx.ExecContext(ctx, "INSERT INTO shop_orders VALUES ($1, $2, $3, $4) ON CONFLICT (request_id) DO NOTHING",
		o.requestID, o.user, o.sku, o.cents)
	if err != nil {
		return false, err
	}
	inserted, err := result.RowsAffected()
	return inserted == 1, err
}

// A ledger is a table of amounts that must not fall below zero.
type ledger struct {
	table     string
	exhausted error
}

var (
	wallets = ledger{"shop_wallets", errNoMoney}
	stock   = ledger{"shop_stock", errSoldOut}
	coupons = ledger{"shop_coupons", errCouponUsed}
)

// take reads, decides and then writes, so it is right only under the row's lock.
func (l ledger) take(ctx context.Context, tx *sql.Tx, id string, amount int64) error {
	var have int64
	if err := tx.QueryRowContext(ctx, "SELECT amount FROM "+l.table+" WHERE id = $1", id).Scan(&have); err != nil {
		return fmt.Errorf("reading %q from %s: %w", id, l.table, err)
	}
	if have < amount {
		return l.exhausted
	}
	_, err := tx.ExecContext(ctx, "UPDATE "+l.table+" SET amount = $1 WHERE id = $2", have-amount, id)
	return err
}
