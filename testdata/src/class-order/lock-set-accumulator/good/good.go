// Package good shows the fix for a helper object that collects locks and releases them together.
package good

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-redsync/redsync/v4"
)

type held struct {
	rs  *redsync.Redsync
	all []*redsync.Mutex
}

func (h *held) add(ctx context.Context, format string, args ...any) error {
	m := h.rs.NewMutex(fmt.Sprintf(format, args...))
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	h.all = append(h.all, m)
	return nil
}

func (h *held) release() {
	for _, m := range slices.Backward(h.all) {
		m.Unlock()
	}
}

func Refund(ctx context.Context, rs *redsync.Redsync, user, item int, apply func() error) error {
	h := &held{rs: rs}
	defer h.release()
	if err := h.add(ctx, "wallet:%d", user); err != nil {
		return err
	}
	if err := h.add(ctx, "stock:%d", item); err != nil {
		return err
	}
	return apply()
}
