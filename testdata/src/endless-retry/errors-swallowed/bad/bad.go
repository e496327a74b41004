// Package bad shows a backoff loop that passes ctx to SetNX but swallows its error, so cancellation
// never ends it.
package bad

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
)

var releaseScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end
return 0`)

type Syncer interface {
	Sync(ctx context.Context, mirror string) error
}

type Mirrors struct {
	rdb    redis.Cmdable
	syncer Syncer
}

func (m *Mirrors) Sync(ctx context.Context, mirror string) error {
	key, token := "lock:mirror:"+mirror, rand.Text()
	pause := 100 * time.Millisecond
	for { // BUG: only success ends this loop
		ok, err := m.rdb.SetNX(ctx, key, token, time.Minute).Result() // want `^lock:mirror:\* is retried with no cap.*\(endless-retry\)$`
		if err != nil {
			slog.Warn("lock mirror", "err", err)
		} else if ok {
			break
		}
		time.Sleep(pause)
		pause = min(2*pause, 10*time.Second)
	}
	defer releaseScript.Run(ctx, m.rdb, []string{key}, token)
	return m.syncer.Sync(ctx, mirror)
}
