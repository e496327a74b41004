// Package good releases with a context that a helper of its own detaches.
package good

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

func outliving(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
}

func release(ctx context.Context, m *redsync.Mutex) {
	ctx, cancel := outliving(ctx)
	defer cancel()
	_, _ = m.UnlockContext(ctx)
}

func Settle(ctx context.Context, rs *redsync.Redsync, id string, settle func(context.Context) error) error {
	m := rs.NewMutex("invoice:" + id)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer release(ctx, m)
	return settle(ctx)
}
