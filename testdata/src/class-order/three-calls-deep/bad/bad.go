// Package bad shows a points lock reached three calls below a campaign lock.
package bad

import (
	"context"
	"errors"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
)

type Store interface {
	Enrol(ctx context.Context, campaign, user string) error
	AddPoints(ctx context.Context, user string, n int) error
}

type Promotions struct {
	etcd  *clientv3.Client
	store Store
}

func (p *Promotions) Join(ctx context.Context, campaign, user string) error {
	sess, err := concurrency.NewSession(p.etcd)
	if err != nil {
		return err
	}
	defer sess.Close()
	mu := concurrency.NewMutex(sess, "/locks/campaign/"+campaign)
	if err := mu.Lock(ctx); err != nil {
		return err
	}
	defer mu.Unlock(ctx)
	if err := p.store.Enrol(ctx, campaign, user); err != nil {
		return err
	}
	return p.welcome(ctx, sess, user) // BUG: asset taken while activity is held // want `^/locks/points/\* locked while /locks/campaign/\* is held.*\(class-order\)$`
}

func (p *Promotions) welcome(ctx context.Context, sess *concurrency.Session, user string) error {
	return p.reward(ctx, sess, user, 50)
}

func (p *Promotions) reward(ctx context.Context, sess *concurrency.Session, user string, n int) error {
	if n <= 0 {
		return errors.New("reward must be positive")
	}
	return p.credit(ctx, sess, user, n)
}

func (p *Promotions) credit(ctx context.Context, sess *concurrency.Session, user string, n int) error {
	mu := concurrency.NewMutex(sess, "/locks/points/"+user)
	if err := mu.Lock(ctx); err != nil {
		return err
	}
	defer mu.Unlock(ctx)
	return p.store.AddPoints(ctx, user, n)
}
