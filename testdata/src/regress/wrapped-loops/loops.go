// Package loops shows that a loop around a lock wrapper is blamed, and that another key of one form is no release.
package loops

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/bsm/redislock"
	"github.com/redis/go-redis/v9"
)

type Config struct{ Prefix string }

type Locker interface {
	Lock(ctx context.Context, key string, opts ...Opt) (Lock, error)
}

type Lock interface{ Unlock(context.Context) error }

type Opt func(*options)

type options struct{ ttl time.Duration }

type redisLocker struct {
	c   *redislock.Client
	cfg Config
}

func (r *redisLocker) Lock(ctx context.Context, key string, opts ...Opt) (Lock, error) {
	x := options{time.Second}
	for _, f := range opts {
		f(&x)
	}
	l, err := r.c.Obtain(ctx, r.cfg.Prefix+":"+key, x.ttl, &redislock.Options{RetryStrategy: redislock.LinearBackoff(time.Second)})
	if err != nil {
		return nil, fmt.Errorf("lock: %w", err)
	}
	return held{l}, nil
}

type held struct{ l *redislock.Lock }

func (h held) Unlock(ctx context.Context) error { return h.l.Release(ctx) }

type Shop struct {
	lk  Locker
	db  *sql.DB
	rdb *redis.Client
}

func New(c *redislock.Client, cfg Config) *Shop { return &Shop{lk: &redisLocker{c, cfg}} }

type Key struct{ Kind, ID string }

func (k Key) String() string { return k.Kind + ":" + k.ID }

func (s *Shop) StructKey(ctx context.Context, id string) error {
	a, err := s.lk.Lock(ctx, Key{"coupon", id}.String())
	if err != nil {
		return err
	}
	defer a.Unlock(ctx)
	b, err := s.lk.Lock(ctx, fmt.Sprint(Key{"wallet", id})) // want `\(class-order\)$`
	if err != nil {
		return err
	}
	defer b.Unlock(ctx)
	return nil
}

type KeyFmt string

func (k KeyFmt) Of(args ...any) string { return fmt.Sprintf(string(k), args...) }

const (
	KStock  KeyFmt = "stock:%v"
	KCoupon KeyFmt = "coupon:%v"
)

func (s *Shop) Typed(ctx context.Context, id int) error {
	for _, k := range []string{KCoupon.Of(id), KStock.Of(id)} {
		l, err := s.lk.Lock(ctx, k) // want `\(class-order\)$`
		if err != nil {
			return err
		}
		defer l.Unlock(ctx)
	}
	return nil
}

type Order struct {
	ID    int64
	Items []struct{ SKU string }
}

func (s *Shop) Items(ctx context.Context, options *Order) error {
	for _, it := range options.Items {
		l, err := s.lk.Lock(ctx, "stock:"+it.SKU) // want `\(same-class\)$`
		if err != nil {
			return err
		}
		defer l.Unlock(ctx)
	}
	return nil
}

func (s *Shop) Rename(ctx context.Context, old, name string) error {
	ok, err := s.rdb.SetNX(ctx, "username:"+name, 1, 0).Result()
	if err != nil || !ok {
		return errors.New("taken")
	}
	s.db.Exec("update users")
	s.rdb.Del(ctx, "username:"+old)
	return nil
}
