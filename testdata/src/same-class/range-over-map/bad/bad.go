// Package bad shows stock keys locked in map order.
package bad

import (
	"context"
	"fmt"

	"github.com/redis/rueidis/rueidislock"
)

type Stock interface {
	Deduct(ctx context.Context, cart map[string]int) error
}

type Warehouse struct {
	locker rueidislock.Locker
	stock  Stock
}

func (w *Warehouse) Reserve(ctx context.Context, cart map[string]int) error {
	for item := range cart {
		_, release, err := w.locker.WithContext(ctx, "stock:"+item) // BUG: map order differs between callers // want `^stock:\* locked while another stock:\* is held.*\(same-class\)$`
		if err != nil {
			return fmt.Errorf("lock item: %w", err)
		}
		defer release()
	}
	return w.stock.Deduct(ctx, cart)
}
