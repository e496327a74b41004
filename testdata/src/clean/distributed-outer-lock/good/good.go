// Package good shows opposite orders of keys under one constant distributed key, and tries through
// WithTries(1).
package good

import "github.com/go-redsync/redsync/v4"

func with(rs *redsync.Redsync, key string, fn func() error, opts ...redsync.Option) error {
	m := rs.NewMutex(key, opts...)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}

func Split(rs *redsync.Redsync, shard, node string, fn func() error) error {
	return with(rs, "rebalance", func() error {
		return with(rs, "shard:"+shard, func() error { return with(rs, "node:"+node, fn) })
	})
}

func Drain(rs *redsync.Redsync, shard, node string, fn func() error) error {
	return with(rs, "rebalance", func() error {
		return with(rs, "node:"+node, func() error { return with(rs, "shard:"+shard, fn) })
	})
}

func Probe(rs *redsync.Redsync, shard, node string, fn func() error) error {
	return with(rs, "node:"+node, func() error { return with(rs, "shard:"+shard, fn, redsync.WithTries(1)) })
}
