// Package bad shows two decorators of one interface, stacked against the class order.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

type Handler interface {
	Handle(ctx context.Context, id string) error
}

type locked struct {
	rs   *redsync.Redsync
	kind string
	next Handler
}

func (l locked) Handle(ctx context.Context, id string) error {
	m := l.rs.NewMutex(l.kind + ":" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	return l.next.Handle(ctx, id) // want `^wallet:\* locked while coupon:\* is held.*\(class-order\)$`
}

func Serve(ctx context.Context, rs *redsync.Redsync, h Handler, id string) error {
	h = locked{rs, "wallet", h}
	h = locked{rs, "coupon", h}
	return h.Handle(ctx, id)
}
