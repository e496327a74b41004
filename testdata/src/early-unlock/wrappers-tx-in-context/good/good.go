// Package good shows WithTx nested inside WithLock, the transaction carried in the context.
package good

import (
	"context"

	"example.com/fixtures/early-unlock/wrappers-tx-in-context/good/guard"
	"example.com/fixtures/early-unlock/wrappers-tx-in-context/good/store"
)

type Seats struct {
	db    *store.DB
	locks *guard.Locks
}

func (s *Seats) Take(ctx context.Context, campaign string) error {
	return s.locks.WithLock(ctx, "campaign:"+campaign, func(ctx context.Context) error {
		return s.db.WithTx(ctx, func(ctx context.Context) error {
			return s.db.Exec(ctx, "UPDATE campaigns SET seats = seats - 1 WHERE id = $1", campaign)
		})
	})
}
