// Package bad shows two wallet keys locked in argument order through a wrapper.
package bad

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

type Ledger interface {
	Move(ctx context.Context, payer, payee, cents int64) error
}

type Payouts struct {
	rs     *redsync.Redsync
	ledger Ledger
}

func (p *Payouts) withWallet(ctx context.Context, id int64, fn func() error) error {
	mu := p.rs.NewMutex(fmt.Sprintf("wallet:%d", id))
	if err := mu.LockContext(ctx); err != nil {
		return err
	}
	defer mu.UnlockContext(ctx)
	return fn()
}

func (p *Payouts) Send(ctx context.Context, payer, payee, cents int64) error {
	if payer == payee {
		return errors.New("same wallet")
	}
	return p.withWallet(ctx, payer, func() error {
		return p.withWallet(ctx, payee, func() error { // BUG: the caller decides the order // want `^wallet:\* locked while another wallet:\* is held.*\(same-class\)$`
			return p.ledger.Move(ctx, payer, payee, cents)
		})
	})
}
