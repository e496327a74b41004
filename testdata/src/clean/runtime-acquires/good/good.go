// Package good shows every way to acquire from the runtime, used rightly.
package good

import (
	"context"
	"database/sql"
	"errors"
	"time"

	lockrt "github.com/lockvet/lockvet/runtime"
	"golang.org/x/sync/errgroup"
)

type Shop struct {
	locks *lockrt.Client
	db    *sql.DB
}

func (s *Shop) save(ctx context.Context, id string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE orders SET paid = true WHERE id = $1", id)
	return err
}

func (s *Shop) Multi(ctx context.Context, id string) error {
	lease, err := s.locks.MultiLock(ctx, "coupon:"+id, "stock:"+id, "wallet:"+id)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	return s.save(lease.Context(), id)
}

func (s *Shop) Transfer(ctx context.Context, from, to string) error {
	return s.locks.Do(ctx, []string{"wallet:" + from, "wallet:" + to}, func(ctx context.Context) error {
		g, ctx := errgroup.WithContext(ctx)
		g.Go(func() error { return s.save(ctx, from) })
		g.Go(func() error { return s.save(ctx, to) })
		return g.Wait()
	})
}

func (s *Shop) Set(ctx context.Context, id string) (err error) {
	lease, err := s.locks.With(lockrt.WithMaxWait(time.Second)).LockSet(ctx, lockrt.KeySet{
		Read:  []string{"campaign:" + id},
		Write: []string{"stock:" + id, "wallet:" + id},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lease.Release(ctx)) }()
	return s.save(lease.Context(), id)
}

func (s *Shop) Try(ctx context.Context, id string) error {
	lease, err := s.locks.TryLock(ctx, "report:"+id)
	if errors.Is(err, lockrt.ErrTaken) {
		return nil
	} else if err != nil {
		return err
	}
	defer lease.Release(ctx)
	return s.save(lease.Context(), id)
}

func (s *Shop) ReleasedByContext(ctx context.Context, id string) error {
	lease, err := s.locks.RLock(ctx, "report:"+id)
	if err != nil {
		return err
	}
	ctx = lease.Context()
	defer lockrt.FromContext(ctx).Release(ctx)
	return s.save(ctx, id)
}

func (s *Shop) Repeated(ctx context.Context, id string) error {
	own := "wallet:" + id
	return s.locks.Do(ctx, []string{own, "points:" + id, "stock:" + id, "coupon:" + id, "campaign:" + id, own}, func(ctx context.Context) error {
		return s.save(ctx, id)
	})
}
