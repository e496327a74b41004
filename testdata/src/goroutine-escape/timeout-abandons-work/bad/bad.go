// Package bad shows a timeout branch that releases the lock while the goroutine still works.
package bad

import (
	"context"
	"errors"
	"time"

	"github.com/go-zookeeper/zk"
)

type Index interface {
	Rebuild(ctx context.Context, tenant string) error
}

type Admin struct {
	conn  *zk.Conn
	index Index
}

func (a *Admin) Reindex(ctx context.Context, tenant string) error {
	l := zk.NewLock(a.conn, "/locks/index/"+tenant, zk.WorldACL(zk.PermAll))
	if err := l.Lock(); err != nil {
		return err
	}
	defer l.Unlock()
	done := make(chan error, 1)
	go func() { done <- a.index.Rebuild(ctx, tenant) }() // want `^goroutine started under /locks/index/\*.*\(goroutine-escape\)$`
	select {
	case err := <-done:
		return err
	case <-time.After(time.Minute):
		return errors.New("rebuild timed out") // BUG: unlocks with the rebuild still running
	}
}
