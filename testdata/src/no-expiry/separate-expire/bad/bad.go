// Package bad shows a lock type that sets the time to live with a second command.
package bad

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

const lease = 30 * time.Second

var releaseScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end
return 0`)

type mutex struct {
	rdb        *redis.Client
	key, token string
}

func (m *mutex) tryLock(ctx context.Context) (bool, error) {
	ok, err := m.rdb.SetNX(ctx, m.key, m.token, 0).Result() // BUG: the expiry comes in a second command // want `^lock:keyring:\* is locked with no time to live.*\(no-expiry\)$`
	if err != nil || !ok {
		return false, err
	}
	m.rdb.Expire(ctx, m.key, lease)
	return true, nil
}

func (m *mutex) unlock(ctx context.Context) {
	releaseScript.Run(ctx, m.rdb, []string{m.key}, m.token)
}

func RotateKeys(ctx context.Context, rdb *redis.Client, tenant string, rotate func() error) error {
	m := &mutex{rdb: rdb, key: "lock:keyring:" + tenant, token: rand.Text()}
	ok, err := m.tryLock(ctx)
	if err != nil {
		return err
	}
	if !ok {
		return errors.New("rotation in progress")
	}
	defer m.unlock(ctx)
	return rotate()
}
