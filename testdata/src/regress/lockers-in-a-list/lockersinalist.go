// Package lockersinalist shows a hand-made multi-lock over a list of single ones, inside another hand-made lock.
package lockersinalist

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"sort"
	"time"

	"github.com/redis/go-redis/v9"
)

type Single struct {
	rdb        *redis.Client
	key, token string
}

func (l *Single) Lock(ctx context.Context) error {
	won, err := l.rdb.SetNX(ctx, l.key, l.token, time.Minute).Result()
	if err == nil && !won {
		return errors.New("busy")
	}
	return err
}

func (l *Single) Unlock(ctx context.Context) {
	l.rdb.Eval(ctx, `if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) end`, []string{l.key}, l.token)
}

type Several struct{ all []*Single }

func NewSeveral(rdb *redis.Client, keys []string) *Several {
	sort.Strings(keys)
	all := make([]*Single, len(keys))
	for i, key := range keys {
		all[i] = &Single{rdb, key, rand.Text()}
	}
	return &Several{all}
}

func (m *Several) Lock(ctx context.Context) error {
	for taken, l := range m.all {
		if err := l.Lock(ctx); err != nil {
			for i := taken - 1; i >= 0; i-- {
				m.all[i].Unlock(ctx)
			}
			return err
		}
	}
	return nil
}

func (m *Several) Unlock(ctx context.Context) {
	for i := len(m.all) - 1; i >= 0; i-- {
		m.all[i].Unlock(ctx)
	}
}

func move(ctx context.Context, rdb *redis.Client, db *sql.DB, accounts []string) error {
	locks := NewSeveral(rdb, accounts)
	if err := locks.Lock(ctx); err != nil {
		return err
	}
	defer locks.Unlock(ctx)
	_, err := db.Exec("UPDATE accounts SET settled = true")
	return err
}

func Settle(ctx context.Context, rdb *redis.Client, db *sql.DB, batch string, accounts []string) error {
	lock := &Single{rdb, "batch:" + batch, rand.Text()}
	if err := lock.Lock(ctx); err != nil {
		return err
	}
	defer lock.Unlock(ctx)
	return move(ctx, rdb, db, accounts)
}
