// Package bad shows a locking method promoted from a base struct that two services embed, across
// packages.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/class-order/embedded-base-service/bad/base"
	"example.com/fixtures/class-order/embedded-base-service/bad/stock"
)

type Checkout struct {
	base.Service
	stock *stock.Service
}

func New(rs *redsync.Redsync) *Checkout { return &Checkout{base.New(rs, "activity"), stock.New(rs)} }

func (c *Checkout) Flash(ctx context.Context, sale, item string) error {
	return c.Locked(ctx, sale, func() error {
		return c.stock.Take(ctx, item) // BUG: stock after activity // want `^stock:\* locked while activity:\* is held.*\(class-order\)$`
	})
}
