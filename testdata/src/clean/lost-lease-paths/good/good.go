// Package good shows paths that do not release because the lease is known to be lost, or is left to
// expire by design.
package good

import (
	"context"
	"errors"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
	"github.com/go-zookeeper/zk"
	"go.etcd.io/etcd/client/v3/concurrency"
)

func Renewed(ctx context.Context, c *redislock.Client, id string, steps []func()) error {
	l, err := c.Obtain(ctx, "job:"+id, time.Minute, nil)
	if err != nil {
		return err
	}
	for _, step := range steps {
		if errors.Is(l.Refresh(ctx, time.Minute, nil), redislock.ErrNotObtained) {
			return errors.New("lease lost")
		}
		step()
	}
	return l.Release(ctx)
}

func SessionEnded(ctx context.Context, s *concurrency.Session, done <-chan struct{}) error {
	m := concurrency.NewMutex(s, "/leader")
	if err := m.Lock(ctx); err != nil {
		return err
	}
	select {
	case <-s.Done():
		return errors.New("session ended")
	case <-done:
		return m.Unlock(ctx)
	}
}

func Expired(rs *redsync.Redsync, id string, work func()) {
	m := rs.NewMutex("job:" + id)
	if m.Lock() != nil {
		return
	}
	work()
	if ok, _ := m.Valid(); ok {
		m.Unlock()
	}
}

func Disconnected(servers []string, work func()) error {
	conn, _, err := zk.Connect(servers, time.Second)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := zk.NewLock(conn, "/migrate", nil).Lock(); err != nil {
		return err
	}
	work()
	return nil
}
