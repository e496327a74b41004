// Package bad shows a distributed lock that nothing releases.
package bad

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/bsm/redislock"
)

type Renderer interface {
	Render(ctx context.Context, invoice string) error
}

type Invoices struct {
	locks    *redislock.Client
	renderer Renderer
}

func (s *Invoices) Finalize(ctx context.Context, id string) error {
	lock, err := s.locks.Obtain(ctx, "invoice:"+id, 10*time.Minute, nil) // BUG: never released // want `^invoice:\* is locked here and never released.*\(lock-leak\)$`
	if errors.Is(err, redislock.ErrNotObtained) {
		return fmt.Errorf("invoice %s is being finalized", id)
	}
	if err != nil {
		return err
	}
	slog.DebugContext(ctx, "finalizing", "key", lock.Key())
	return s.renderer.Render(ctx, id)
}
