// Package bad shows a lock whose expiry is a second command, in go-redis v7.
package bad

import (
	"time"

	"github.com/go-redis/redis/v7"
)

func Wait(rdb redis.Cmdable, id, token string) bool {
	key := "lock:resize:" + id
	for i := range 5 {
		if rdb.SetNX(key, token, 0).Val() { // BUG: a crash here blocks the key for ever // want `^lock:resize:\* is locked with no time to live.*\(no-expiry\)$`
			rdb.PExpire(key, time.Minute)
			return true
		}
		time.Sleep(time.Second << i)
	}
	return false
}
