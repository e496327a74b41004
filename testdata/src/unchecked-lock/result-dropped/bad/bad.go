// Package bad shows a redsync acquire whose error is dropped.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

type Plans interface {
	Upgrade(ctx context.Context, tenant, plan string) error
}

type Subscriptions struct {
	rs    *redsync.Redsync
	plans Plans
}

func (s *Subscriptions) Upgrade(ctx context.Context, tenant, plan string) error {
	mu := s.rs.NewMutex("subscription:" + tenant)
	_ = mu.LockContext(ctx) // BUG: the work runs even if this failed // want `^locking subscription:\* can fail.*\(unchecked-lock\)$`
	defer mu.UnlockContext(ctx)
	return s.plans.Upgrade(ctx, tenant, plan)
}
