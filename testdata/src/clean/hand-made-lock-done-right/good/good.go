// Package good shows a hand-made lock with a default time to live, a script kept in a field, and a
// force-unlock.
package good

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/redis/go-redis/v9"
)

type Options struct{ TTL time.Duration }

type Locker struct {
	rdb    redis.UniversalClient
	ttl    time.Duration
	unlock *redis.Script
}

func New(rdb redis.UniversalClient, o Options) *Locker {
	if o.TTL == 0 {
		o.TTL = time.Minute
	}
	return &Locker{rdb, o.TTL, redis.NewScript(`
local owner = redis.call('GET', KEYS[1])
if owner ~= ARGV[1] then return 0 end
return redis.call('UNLINK', KEYS[1])`)}
}

func (l *Locker) Do(ctx context.Context, key string, ttl time.Duration, fn func() error) error {
	token := fmt.Sprintf("%d-%d", os.Getpid(), time.Now().UnixNano())
	ok, err := l.rdb.SetNX(ctx, key, token, cmp.Or(ttl, l.ttl)).Result()
	if err != nil || !ok {
		return cmp.Or(err, errors.New("busy"))
	}
	defer l.unlock.Run(context.WithoutCancel(ctx), l.rdb, []string{key}, token)
	defer l.rdb.Del(ctx, key+":progress")
	return fn()
}

func (l *Locker) Force(ctx context.Context, key string) error { return l.rdb.Del(ctx, key).Err() }

func Sync(ctx context.Context, rdb *redis.Client, id string, fn func() error) error {
	return New(rdb, Options{}).Do(ctx, "sync:"+id, 0, fn)
}

func Resync(ctx context.Context, l *Locker, id string, fn func() error) error {
	if err := l.Force(ctx, "sync:"+id); err != nil {
		return err
	}
	return l.Do(ctx, "sync:"+id, time.Hour, fn)
}
