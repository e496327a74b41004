// Package cart knows its lock and its store only as interfaces.
package cart

import (
	"context"
	"io"
)

type Locker interface {
	Lock(context.Context, string) (io.Closer, error)
}

type Repo interface {
	Delete(context.Context, string) error
}

type Service struct {
	locks Locker
	repo  Repo
}

func New(l Locker, r Repo) *Service { return &Service{l, r} }

func (s *Service) Empty(ctx context.Context, id string) error {
	l, err := s.locks.Lock(ctx, "cart:"+id)
	if err != nil {
		return err
	}
	defer l.Close()
	go s.repo.Delete(ctx, id) // BUG: outlives the lock // wired `^goroutine started under cart:\*.*\(goroutine-escape\)$`
	return nil
}
