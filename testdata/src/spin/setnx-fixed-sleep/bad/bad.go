// Package bad shows SetNX retried every 50 ms.
package bad

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/go-redis/v9"
)

var releaseScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end
return 0`)

type Locker struct{ rdb *redis.Client }

func (l *Locker) Do(ctx context.Context, name string, fn func(context.Context) error) error {
	key, token := "lock:job:"+name, rand.Text()
	for {
		ok, err := l.rdb.SetNX(ctx, key, token, 30*time.Second).Result()
		if err != nil {
			return err
		}
		if ok {
			break
		}
		time.Sleep(50 * time.Millisecond) // BUG: short fixed pause // want `^lock:job:\* is retried every 50ms.*\(spin\)$`
	}
	defer releaseScript.Run(ctx, l.rdb, []string{key}, token)
	return fn(ctx)
}
