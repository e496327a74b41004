// Package bad shows WithLock nested inside WithTx, the transaction carried in the context.
package bad

import (
	"context"

	"example.com/fixtures/early-unlock/wrappers-tx-in-context/bad/guard"
	"example.com/fixtures/early-unlock/wrappers-tx-in-context/bad/store"
)

type Seats struct {
	db    *store.DB
	locks *guard.Locks
}

func (s *Seats) Take(ctx context.Context, campaign string) error {
	return s.db.WithTx(ctx, func(ctx context.Context) error {
		return s.locks.WithLock(ctx, "campaign:"+campaign, func(ctx context.Context) error { // BUG: released before WithTx commits // want `^campaign:\*.*\(early-unlock\)$`
			return s.db.Exec(ctx, "UPDATE campaigns SET seats = seats - 1 WHERE id = $1", campaign)
		})
	})
}
