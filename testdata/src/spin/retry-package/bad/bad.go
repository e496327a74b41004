// Package bad shows a try-lock method value handed to another package's fixed-pause retry loop.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/spin/retry-package/bad/retry"
)

type Quotas interface {
	Consume(ctx context.Context, tenant string) error
}

type Meter struct {
	rs     *redsync.Redsync
	quotas Quotas
}

func (m *Meter) Charge(ctx context.Context, tenant string) error {
	mu := m.rs.NewMutex("quota:" + tenant)
	if err := retry.Until(ctx, mu.TryLockContext); err != nil { // BUG: Until polls every 25 ms // want `^quota:\* is retried every 25ms.*\(spin\)$`
		return err
	}
	defer mu.UnlockContext(ctx)
	return m.quotas.Consume(ctx, tenant)
}
