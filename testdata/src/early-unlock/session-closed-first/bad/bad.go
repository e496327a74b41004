// Package bad shows an etcd session closed before the commit.
package bad

import (
	"context"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/client/v3/concurrency"
	"xorm.io/xorm"
)

func Assign(ctx context.Context, c *clientv3.Client, e *xorm.Engine, id string) error {
	s, err := concurrency.NewSession(c)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := concurrency.NewMutex(s, "/desk/"+id).Lock(ctx); err != nil {
		return err
	}
	tx := e.NewSession()
	defer tx.Close()
	if err := tx.Begin(); err != nil {
		return err
	}
	if _, err := tx.Exec("UPDATE desks SET taken = 1 WHERE id = ?", id); err != nil {
		return err
	}
	s.Close() // BUG: releases the lock before the commit // want `^/desk/\*.*\(early-unlock\)$`
	return tx.Commit()
}
