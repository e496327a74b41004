// Package bad shows sku locked before asset through a function that returns the unlock.
package bad

import (
	"context"
	"fmt"

	"github.com/go-zookeeper/zk"
)

type Trades interface {
	Swap(ctx context.Context, asset, sku string) error
}

type Exchange struct {
	conn   *zk.Conn
	trades Trades
}

func (e *Exchange) hold(path string) (func(), error) {
	l := zk.NewLock(e.conn, path, zk.WorldACL(zk.PermAll))
	if err := l.Lock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = l.Unlock() }, nil
}

func (e *Exchange) TradeIn(ctx context.Context, asset, sku string) error {
	unlockSKU, err := e.hold("/locks/sku/" + sku)
	if err != nil {
		return err
	}
	defer unlockSKU()
	unlockAsset, err := e.hold("/locks/asset/" + asset) // BUG: asset taken while stock is held // want `^/locks/asset/\* locked while /locks/sku/\* is held.*\(class-order\)$`
	if err != nil {
		return err
	}
	defer unlockAsset()
	return e.trades.Swap(ctx, asset, sku)
}
