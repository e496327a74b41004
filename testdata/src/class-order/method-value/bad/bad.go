// Package bad shows a method value that locks funds run as the callback of a points lock.
package bad

import (
	"context"

	"github.com/redis/rueidis/rueidislock"
)

type Accounts interface {
	Convert(ctx context.Context, user string, points int) error
}

type Conversion struct {
	locker   rueidislock.Locker
	accounts Accounts
	user     string
	points   int
}

func (c *Conversion) under(ctx context.Context, key string, step func(context.Context) error) error {
	ctx, release, err := c.locker.WithContext(ctx, key)
	if err != nil {
		return err
	}
	defer release()
	return step(ctx)
}

func (c *Conversion) Run(ctx context.Context) error {
	return c.under(ctx, "points:"+c.user, c.settle) // BUG: funds taken while asset is held
}

func (c *Conversion) settle(ctx context.Context) error {
	return c.under(ctx, "funds:"+c.user, c.apply) // want `^funds:\* locked while points:\* is held.*\(class-order\)$`
}

func (c *Conversion) apply(ctx context.Context) error {
	return c.accounts.Convert(ctx, c.user, c.points)
}
