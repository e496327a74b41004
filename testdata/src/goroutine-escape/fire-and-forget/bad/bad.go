// Package bad shows a guarded write moved to a goroutine that outlives the lock.
package bad

import (
	"context"
	"log/slog"

	"github.com/go-redsync/redsync/v4"
)

type Stock interface {
	Level(ctx context.Context, item string) (int, error)
	SetLevel(ctx context.Context, item string, n int) error
}

type Picker struct {
	rs    *redsync.Redsync
	stock Stock
}

func (p *Picker) Pick(ctx context.Context, item string) error {
	mu := p.rs.NewMutex("stock:" + item)
	if err := mu.LockContext(ctx); err != nil {
		return err
	}
	defer mu.UnlockContext(ctx)
	n, err := p.stock.Level(ctx, item)
	if err != nil {
		return err
	}
	go func() { // BUG: still writing after the lock is released // want `^goroutine started under stock:\*.*\(goroutine-escape\)$`
		if err := p.stock.SetLevel(context.WithoutCancel(ctx), item, n-1); err != nil {
			slog.Error("save level", "err", err)
		}
	}()
	return nil
}
