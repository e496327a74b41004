// Package bad shows a SetNX lock whose error is checked but whose answer is not.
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

type Importer interface {
	Import(ctx context.Context, feed string) error
}

type Feeds struct {
	rdb      *redis.Client
	importer Importer
}

func (f *Feeds) Refresh(ctx context.Context, feed string) error {
	key, token := "lock:feed:"+feed, rand.Text()
	if err := f.rdb.SetNX(ctx, key, token, time.Minute).Err(); err != nil { // BUG: a taken key gives false, not an error // want `^locking lock:feed:\* can fail.*\(unchecked-lock\)$`
		return err
	}
	defer releaseScript.Run(ctx, f.rdb, []string{key}, token)
	return f.importer.Import(ctx, feed)
}
