// Package bad shows a bare DEL in go-redis v6, whose calls take no context.
package bad

import (
	"errors"
	"time"

	"github.com/go-redis/redis"
)

func Run(rdb *redis.Client, id, token string, fn func() error) error {
	key := "lock:crawl:" + id
	if ok, err := rdb.SetNX(key, token, time.Minute).Result(); err != nil || !ok {
		return errors.New("busy")
	}
	defer rdb.Del(key) // BUG: may delete another holder's lock // want `^lock:crawl:\*.*\(unsafe-release\)$`
	return fn()
}
