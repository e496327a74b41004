package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

const (
	buyers      = 20
	ordersEach  = 3
	priceCents  = 1000
	walletCents = 2 * priceCents
	unitsOnSale = 25
	couponUses  = 100
)

// A sale has more orders than stock. Its rows carry its name, so that sales can
// share a database.
type sale struct {
	name string
	pool *sql.DB
}

func openSale(ctx context.Context, pool *sql.DB) (sale, error) {
	s := sale{name: rand.Text(), pool: pool}
	_, err := pool.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS shop_orders (request_id TEXT PRIMARY KEY, buyer TEXT, sku TEXT, cents BIGINT)")
	err = errors.Join(err, s.fill(ctx, stock, unitsOnSale, s.name), s.fill(ctx, coupons, couponUses, s.name), s.fill(ctx, wallets, walletCents, s.users()...))
	return s, err
}

func (s sale) fill(ctx context.Context, l ledger, amount int64, ids ...string) error {
	if _, err := s.pool.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS "+l.table+" (id TEXT PRIMARY KEY, amount BIGINT)"); err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := s.pool.ExecContext(ctx, "INSERT INTO "+l.table+" VALUES ($1, $2)", id, amount); err != nil {
			return err
		}
	}
	return nil
}

func (s sale) users() []string {
	users := make([]string, buyers)
	for i := range users {
		users[i] = fmt.Sprintf("%s-%d", s.name, i)
	}
	return users
}

// rush sends every order at once, and twice, as an impatient client would.
func (s sale) rush(ctx context.Context, checkout func(context.Context, order) error) error {
	var orders []order
	for _, user := range s.users() {
		for i := range ordersEach {
			o := order{requestID: fmt.Sprintf("%s-%d", user, i), user: user, sku: s.name, coupon: s.name, cents: priceCents}
			orders = append(orders, o, o)
		}
	}
	results := make([]error, len(orders))
	var requests sync.WaitGroup
	for i, o := range orders {
		requests.Go(func() { results[i] = checkout(ctx, o) })
	}
	requests.Wait()
	return errors.Join(slices.DeleteFunc(results, func(err error) bool {
		return errors.Is(err, errSoldOut) || errors.Is(err, errNoMoney)
	})...)
}

var errBooksWrong = errors.New("the books do not balance")

// audit prints the sale's books and checks them against each other.
func (s sale) audit(ctx context.Context, out io.Writer) error {
	var sold, unitsLeft, usesLeft, centsLeft int64
	if err := s.pool.QueryRowContext(ctx, `SELECT
		(SELECT count(*) FROM shop_orders WHERE sku = $1),
		(SELECT amount FROM shop_stock WHERE id = $1),
		(SELECT amount FROM shop_coupons WHERE id = $1),
		(SELECT CAST(sum(amount) AS BIGINT) FROM shop_wallets WHERE id LIKE $1 || '-%')`, s.name,
	).Scan(&sold, &unitsLeft, &usesLeft, &centsLeft); err != nil {
		return err
	}
	charged, redeemed := buyers*walletCents-centsLeft, couponUses-usesLeft
	if _, err := fmt.Fprintf(out, "%d orders, each sent twice, for %d units at %d cents\nsold %d, left %d, charged %d cents, coupon used %d times\n",
		buyers*ordersEach, unitsOnSale, priceCents, sold, unitsLeft, charged, redeemed); err != nil {
		return err
	}
	if sold+unitsLeft != unitsOnSale || unitsLeft < 0 || charged != sold*priceCents || redeemed != sold {
		return errBooksWrong
	}
	_, err := fmt.Fprintln(out, "nothing was oversold, and no order was charged twice")
	return err
}
