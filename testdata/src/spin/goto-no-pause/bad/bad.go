// Package bad shows a try-lock retried through goto with no pause.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
)

type Stock interface {
	Deduct(ctx context.Context, item string) error
}

type FlashSale struct {
	rs    *redsync.Redsync
	stock Stock
}

func (f *FlashSale) Grab(ctx context.Context, item string) error {
	mu := f.rs.NewMutex("stock:" + item)
again:
	if err := mu.TryLockContext(ctx); err != nil { // want `^stock:\* is retried with no pause.*\(spin\)$`
		if ctx.Err() != nil {
			return ctx.Err()
		}
		goto again // BUG: retries at once
	}
	defer mu.UnlockContext(ctx)
	return f.stock.Deduct(ctx, item)
}
