// Package bad shows seven keys gathered by append across two functions.
package bad

import (
	"context"
	"time"

	"github.com/bsm/redislock"
)

type Directory interface {
	Erase(ctx context.Context, user string) error
}

type Eraser struct {
	locks     *redislock.Client
	directory Directory
}

func identityKeys(user string) []string {
	return []string{"profile:" + user, "login:" + user, "consent:" + user}
}

func (e *Eraser) Erase(ctx context.Context, user string) error {
	keys := identityKeys(user)
	keys = append(keys, "inbox:"+user, "upload:"+user)
	keys = append(keys, "avatar:"+user, "theme:"+user)
	lock, err := e.locks.ObtainMulti(ctx, keys, time.Minute, nil) // BUG: seven keys // want `^7 keys in one multi-lock.*\(too-many-keys\)$`
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	return e.directory.Erase(ctx, user)
}
