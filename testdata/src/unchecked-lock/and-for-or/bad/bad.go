// Package bad shows a check that leaves only if SetNX both fails and loses.
package bad

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

func Run(ctx context.Context, rdb *redis.Client, id, token string) error {
	key := "lock:tally:" + id
	ok, err := rdb.SetNX(ctx, key, token, time.Minute).Result() // BUG: a lost race has no error // want `^locking lock:tally:\* can fail.*\(unchecked-lock\)$`
	if err != nil && !ok {
		return err
	}
	defer rdb.Eval(ctx, `if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) end`, []string{key}, token)
	return rdb.HIncrBy(ctx, "tallies", id, 1).Err()
}
