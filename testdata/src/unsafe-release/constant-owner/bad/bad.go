// Package bad shows a script that compares an owner value that is a constant.
package bad

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

const script = `if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) else return 0 end`

type Lock struct {
	rdb        redis.UniversalClient
	key, owner string
}

func New(rdb redis.UniversalClient, key string) *Lock {
	return &Lock{rdb: rdb, key: key, owner: "locked"}
}

func (l *Lock) Try(ctx context.Context) bool {
	return l.rdb.SetNX(ctx, l.key, l.owner, time.Minute).Val()
}

func (l *Lock) Release(ctx context.Context) { l.rdb.Eval(ctx, script, []string{l.key}, l.owner) } // BUG: every holder has the same value // want `^render:\*.*\(unsafe-release\)$`

func Run(ctx context.Context, rdb *redis.Client, id string, fn func()) {
	l := New(rdb, "render:"+id)
	if l.Try(ctx) {
		defer l.Release(ctx)
		fn()
	}
}
