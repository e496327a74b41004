// Package plans changes subscriptions.
package plans

import (
	"context"
	"fmt"
)

type Service struct {
	Locks interface {
		With(context.Context, string, func(context.Context) error) error
	}
}

func key(id int) string { return fmt.Sprintf("plan:%d", id) }

func (s Service) Cancel(ctx context.Context, id int) error {
	return s.Locks.With(ctx, key(id), func(context.Context) error { return nil })
}

func (s Service) Upgrade(ctx context.Context, id int) error {
	return s.Locks.With(ctx, key(id), func(ctx context.Context) error {
		return s.Cancel(ctx, id) // BUG: the same key // wired `^app:plan:\* locked again while it is held.*\(relock\)$`
	})
}
