// Package shop sells through interfaces alone.
package shop

import "context"

type Repo interface {
	Touch(context.Context, string) error
}

type Unit interface {
	Stock() Repo
	Commit(context.Context) error
	Rollback(context.Context) error
}

type Service struct {
	Units interface {
		Begin(context.Context) (Unit, error)
	}
	Locks interface{ Hold(string) (func(), error) }
	Reads Repo
}

func (s Service) Sell(ctx context.Context, id string) error {
	release, err := s.Locks.Hold("stock:" + id)
	if err != nil {
		return err
	}
	defer release()
	if err := s.Reads.Touch(ctx, id); err != nil {
		return err
	}
	u, err := s.Units.Begin(ctx)
	if err != nil {
		return err
	}
	defer u.Rollback(ctx)
	if err := u.Stock().Touch(ctx, id); err != nil {
		return err
	}
	if err := u.Commit(ctx); err != nil {
		return err
	}
	return s.Reads.Touch(ctx, id)
}
