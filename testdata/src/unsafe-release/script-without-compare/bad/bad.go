// Package bad shows a script that deletes without comparing.
package bad

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

var unlock = redis.NewScript(`return redis.call("DEL", KEYS[1])`)

func Do(ctx context.Context, rdb *redis.Client, id, token string, fn func()) {
	key := "lock:clip:" + id
	if rdb.SetNX(ctx, key, token, time.Minute).Val() {
		defer unlock.Run(ctx, rdb, []string{key}) // BUG: a bare DEL all the same // want `^lock:clip:\*.*\(unsafe-release\)$`
		fn()
	}
}
