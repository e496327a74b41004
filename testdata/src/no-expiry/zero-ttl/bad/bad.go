// Package bad shows a hand-made lock with no time to live.
package bad

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/redis/go-redis/v9"
)

var releaseScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end
return 0`)

type Builder interface {
	Build(ctx context.Context, report string) error
}

type Reports struct {
	rdb     *redis.Client
	builder Builder
}

func (r *Reports) Build(ctx context.Context, report string) error {
	key, token := "lock:report:"+report, rand.Text()
	ok, err := r.rdb.SetNX(ctx, key, token, 0).Result() // BUG: a crash blocks the key for ever // want `^lock:report:\* is locked with no time to live.*\(no-expiry\)$`
	if err != nil {
		return err
	}
	if !ok {
		return errors.New("report is being built")
	}
	defer releaseScript.Run(ctx, r.rdb, []string{key}, token)
	return r.builder.Build(ctx, report)
}
