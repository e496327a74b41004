// Package good shows a key for each order, a singleton job and an election.
package good

import (
	"context"
	"database/sql"
	"time"

	"github.com/go-redsync/redsync/v4"
	"go.etcd.io/etcd/client/v3/concurrency"
)

func Pay(ctx context.Context, rs *redsync.Redsync, db *sql.DB, orderID string) error {
	m := rs.NewMutex("order:" + orderID)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	_, err := db.ExecContext(ctx, "UPDATE orders SET paid = true WHERE id = $1", orderID)
	return err
}

func Purge(ctx context.Context, rs *redsync.Redsync, db *sql.DB, before time.Time, limit int) error {
	m := rs.NewMutex("purge_orders")
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	_, err := db.ExecContext(ctx, "DELETE FROM orders WHERE at < $1 LIMIT $2", before, limit)
	return err
}

func Lead(ctx context.Context, s *concurrency.Session, nodeID string, serve func(string) error) error {
	m := concurrency.NewMutex(s, "/leader")
	if err := m.Lock(ctx); err != nil {
		return err
	}
	defer m.Unlock(context.Background())
	return serve(nodeID)
}
