// Package good shows a lock released by closing its session before the next is taken.
package good

import (
	"context"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

func step(ctx context.Context, c *clientv3.Client, key string, fn func() error) error {
	s, err := concurrency.NewSession(c)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := concurrency.NewMutex(s, key).Lock(ctx); err != nil {
		return err
	}
	return fn()
}

func Run(ctx context.Context, c *clientv3.Client, id string, fn func() error) error {
	if err := step(ctx, c, "/coupon/"+id, fn); err != nil {
		return err
	}
	return step(ctx, c, "/stock/"+id, fn)
}
