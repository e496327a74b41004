// Package base is what every service embeds.
package base

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

type Service struct {
	rs   *redsync.Redsync
	name string
}

func New(rs *redsync.Redsync, name string) Service { return Service{rs, name} }

func (s Service) Locked(ctx context.Context, id string, fn func() error) error {
	m := s.rs.NewMutex(s.name + ":" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}
