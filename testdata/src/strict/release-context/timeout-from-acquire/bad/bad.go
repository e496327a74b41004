// Package bad shows a returned release that keeps the context which bounded the acquire.
package bad

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

func lock(rs *redsync.Redsync, key string) (func(), error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	m := rs.NewMutex(key)
	if err := m.LockContext(ctx); err != nil {
		return nil, err
	}
	return func() { m.UnlockContext(ctx) }, nil // BUG: cancelled by then // want `^job:\*.*\(release-context\)$`
}

func Run(rs *redsync.Redsync, id string, fn func() error) error {
	unlock, err := lock(rs, "job:"+id)
	if err != nil {
		return err
	}
	defer unlock()
	return fn()
}
