// Package bad shows two templates of one class taken in both orders.
package bad

import (
	"context"

	"go.etcd.io/etcd/client/v3/concurrency"
)

func hold(ctx context.Context, s *concurrency.Session, key string) (func(context.Context) error, error) {
	m := concurrency.NewMutex(s, key)
	return m.Unlock, m.Lock(ctx)
}

func Receive(ctx context.Context, s *concurrency.Session, site, item string, fn func() error) error {
	a, err := hold(ctx, s, "/inventory/site/"+site)
	if err != nil {
		return err
	}
	defer a(ctx)
	b, err := hold(ctx, s, "/inventory/item/"+item)
	if err != nil {
		return err
	}
	defer b(ctx)
	return fn()
}

func Count(ctx context.Context, s *concurrency.Session, site, item string, fn func() error) error {
	a, err := hold(ctx, s, "/inventory/item/"+item)
	if err != nil {
		return err
	}
	defer a(ctx)
	b, err := hold(ctx, s, "/inventory/site/"+site) // BUG: Receive does the reverse // want `^/inventory/site/\* locked while /inventory/item/\* is held.*\(cycle\)$`
	if err != nil {
		return err
	}
	defer b(ctx)
	return fn()
}
