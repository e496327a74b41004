// Package wrong is a checkout with five locking bugs, for lockvet to find.
// The one in ../fixed has none.
package wrong

import (
	"context"
	"database/sql"
	"errors"
	"log"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

// An Order is one unit of an item, paid from a wallet and a coupon.
type Order struct {
	RequestID, User, SKU, Coupon string
	Cents                        int64
}

// A Shop takes orders.
type Shop struct {
	Locks *lockrt.Client
	Pool  *sql.DB
}

// Checkout places an order.
func (s *Shop) Checkout(ctx context.Context, order Order) error {
	if err := s.reserve(ctx, order); err != nil {
		return err
	}
	if err := s.pay(ctx, order); err != nil {
		return err
	}
	if err := s.reward(ctx, order); err != nil {
		return err
	}
	return s.confirm(ctx, order)
}

// reserve locks the coupon before the stock, against the order that other code keeps.
func (s *Shop) reserve(ctx context.Context, order Order) error {
	coupon, err := s.Locks.Lock(ctx, "coupon:"+order.Coupon)
	if err != nil {
		return err
	}
	defer release(ctx, coupon)
	stock, err := s.Locks.Lock(ctx, "stock:"+order.SKU)
	if err != nil {
		return err
	}
	defer release(ctx, stock)

	if _, err := s.Pool.ExecContext(ctx, "UPDATE shop_coupons SET amount = amount - 1 WHERE id = $1", order.Coupon); err != nil {
		return err
	}
	_, err = s.Pool.ExecContext(ctx, "UPDATE shop_stock SET amount = amount - 1 WHERE id = $1", order.SKU)
	return err
}

// lockWallet asks Redis a hundred times a second, and whoever asks first wins.
func (s *Shop) lockWallet(ctx context.Context, user string) (*lockrt.Lease, error) {
	for {
		wallet, err := s.Locks.TryLock(ctx, "wallet:"+user)
		if !errors.Is(err, lockrt.ErrTaken) {
			return wallet, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// pay unlocks before it commits, so the next order can read the old balance.
func (s *Shop) pay(ctx context.Context, order Order) error {
	wallet, err := s.lockWallet(ctx, order.User)
	if err != nil {
		return err
	}
	tx, err := s.Pool.BeginTx(ctx, nil)
	if err != nil {
		release(ctx, wallet)
		return err
	}
	err = debit(ctx, tx, order)
	if err != nil {
		err = errors.Join(err, tx.Rollback())
		release(ctx, wallet)
		return err
	}
	release(ctx, wallet)
	return tx.Commit()
}

func debit(ctx context.Context, tx *sql.Tx, order Order) error {
	var cents int64
	if err := tx.QueryRowContext(ctx, "SELECT amount FROM shop_wallets WHERE id = $1", order.User).Scan(&cents); err != nil {
		return err
	}
	if cents < order.Cents {
		return errors.New("too little money")
	}
	_, err := tx.ExecContext(ctx, "UPDATE shop_wallets SET amount = $1 WHERE id = $2", cents-order.Cents, order.User)
	return err
}

// reward locks everything that an order touches, and so waits for everybody.
func (s *Shop) reward(ctx context.Context, order Order) error {
	lease, err := s.Locks.MultiLock(ctx, "wallet:"+order.User, "points:"+order.User, "stock:"+order.SKU,
		"coupon:"+order.Coupon, "campaign:"+order.SKU, "order:"+order.RequestID)
	if err != nil {
		return err
	}
	defer release(ctx, lease)
	_, err = s.Pool.ExecContext(ctx, "UPDATE shop_points SET amount = amount + 1 WHERE id = $1", order.User)
	return err
}

// confirm records the order in the background, by when its locks are gone.
func (s *Shop) confirm(ctx context.Context, order Order) error {
	lease, err := s.Locks.MultiLock(ctx, "wallet:"+order.User, "order:"+order.RequestID)
	if err != nil {
		return err
	}
	defer release(ctx, lease)
	go func() {
		_, err := s.Pool.Exec("INSERT INTO shop_orders VALUES ($1, $2, $3, $4)", order.RequestID, order.User, order.SKU, order.Cents)
		if err != nil {
			log.Print(err)
		}
	}()
	return nil
}

func release(ctx context.Context, lease *lockrt.Lease) {
	if err := lease.Release(ctx); err != nil {
		log.Print(err)
	}
}
