// Package bad shows a locker and key prefixes that functional options put in place.
package bad

import (
	"context"

	"go.etcd.io/etcd/client/v3/concurrency"
)

type Locker interface {
	Acquire(ctx context.Context, key string) (func(), error)
}

type etcdLocker struct{ session *concurrency.Session }

func (l etcdLocker) Acquire(ctx context.Context, key string) (func(), error) {
	m := concurrency.NewMutex(l.session, key)
	if err := m.Lock(ctx); err != nil {
		return nil, err
	}
	return func() { m.Unlock(context.WithoutCancel(ctx)) }, nil
}

type Shop struct {
	locks Locker
	root  string
}

type Option func(*Shop)

func WithLocker(l Locker) Option { return func(s *Shop) { s.locks = l } }

func WithRoot(root string) Option { return func(s *Shop) { s.root = root } }

func New(session *concurrency.Session) *Shop {
	s := &Shop{}
	for _, opt := range []Option{WithLocker(etcdLocker{session}), WithRoot("/shop/")} {
		opt(s)
	}
	return s
}

func (s *Shop) Spend(ctx context.Context, user string, apply func() error) error {
	first, err := s.locks.Acquire(ctx, s.root+"points/"+user)
	if err != nil {
		return err
	}
	defer first()
	second, err := s.locks.Acquire(ctx, s.root+"wallet/"+user) // BUG: funds after asset // want `^/shop/wallet/\* locked while /shop/points/\* is held.*\(class-order\)$`
	if err != nil {
		return err
	}
	defer second()
	return apply()
}
