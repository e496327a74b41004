// Package good shows keys re-entered through the lease's context, also against the class order.
package good

import (
	"context"
	"database/sql"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
)

type Shop struct{ locks *lockrt.Client }

func (s *Shop) Debit(ctx context.Context, user string, save func(context.Context) error) error {
	lease, err := s.locks.Lock(ctx, "wallet:"+user)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	return save(lease.Context())
}

func (s *Shop) Twice(ctx context.Context, user string, save func(context.Context) error) error {
	lease, err := s.locks.Lock(ctx, "wallet:"+user)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	ctx, cancel := context.WithTimeout(lease.Context(), time.Second)
	defer cancel()
	return s.Debit(ctx, user, save)
}

func (s *Shop) Checkout(ctx context.Context, user, code string, save func(context.Context) error) error {
	return s.locks.Do(ctx, []string{"coupon:" + code, "wallet:" + user}, func(ctx context.Context) error {
		return s.Debit(ctx, user, save)
	})
}

func (s *Shop) Transfer(ctx context.Context, from, to string, save func(context.Context) error) error {
	return s.locks.Do(ctx, []string{"wallet:" + from, "wallet:" + to}, func(ctx context.Context) error {
		if err := s.Debit(ctx, from, save); err != nil {
			return err
		}
		return s.Debit(ctx, to, save)
	})
}

func (s *Shop) InTx(ctx context.Context, db *lockrt.DB[*sql.Tx], user string) error {
	return db.Transact(ctx, s.locks, []string{"wallet:" + user}, func(ctx context.Context, tx *sql.Tx) error {
		return s.Debit(ctx, user, func(ctx context.Context) error {
			_, err := tx.ExecContext(ctx, "UPDATE wallets SET n = n - 1 WHERE id = $1", user)
			return err
		})
	})
}
