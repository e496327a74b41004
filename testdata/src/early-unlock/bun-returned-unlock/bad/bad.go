// Package bad shows a returned unlock function deferred inside a bun RunInTx callback.
package bad

import (
	"context"
	"fmt"

	"github.com/go-redsync/redsync/v4"
	"github.com/uptrace/bun"
)

type Vouchers struct {
	db *bun.DB
	rs *redsync.Redsync
}

func (v *Vouchers) lock(ctx context.Context, code string) (unlock func(), err error) {
	mu := v.rs.NewMutex("voucher:" + code)
	if err := mu.LockContext(ctx); err != nil {
		return nil, err
	}
	return func() { mu.UnlockContext(context.WithoutCancel(ctx)) }, nil
}

func (v *Vouchers) Assign(ctx context.Context, code, owner string) error {
	return v.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		unlock, err := v.lock(ctx, code)
		if err != nil {
			return err
		}
		defer unlock() // BUG: runs before RunInTx commits // want `^voucher:\*.*\(early-unlock\)$`
		if _, err := tx.NewUpdate().Table("vouchers").Set("owner = ?", owner).Where("code = ?", code).Exec(ctx); err != nil {
			return fmt.Errorf("assign voucher: %w", err)
		}
		return nil
	})
}
