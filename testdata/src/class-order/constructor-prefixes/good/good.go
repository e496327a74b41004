// Package good shows two lockers of one type, told apart by their constructor's prefix and taken in
// order.
package good

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

type Keyed struct {
	client *redislock.Client
	prefix string
}

func NewKeyed(c *redislock.Client, prefix string) *Keyed { return &Keyed{client: c, prefix: prefix} }

func (k *Keyed) Lock(ctx context.Context, id string) (*redislock.Lock, error) {
	return k.client.Obtain(ctx, k.prefix+":"+id, time.Minute, &redislock.Options{RetryStrategy: redislock.LinearBackoff(time.Second)})
}

type Orders struct{ items, codes *Keyed }

func NewOrders(c *redislock.Client) *Orders {
	return &Orders{items: NewKeyed(c, "inventory"), codes: NewKeyed(c, "voucher")}
}

func (o *Orders) Place(ctx context.Context, item, code string, save func() error) error {
	a, err := o.items.Lock(ctx, item)
	if err != nil {
		return err
	}
	defer a.Release(ctx)
	b, err := o.codes.Lock(ctx, code)
	if err != nil {
		return err
	}
	defer b.Release(ctx)
	return save()
}
