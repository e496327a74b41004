// Package good shows constant keys around whole-table jobs, and releases that use no request context.
package good

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
)

type Config struct{ ID, Region string }

func with(ctx context.Context, rs *redsync.Redsync, key string, fn func() error) error {
	m := rs.NewMutex(key)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.UnlockContext(context.WithoutCancel(ctx))
	return fn()
}

func Sweep(ctx context.Context, rs *redsync.Redsync, db *sql.DB, orderIDs []int) error {
	return with(ctx, rs, "sweep_orders", func() error {
		for _, orderID := range orderIDs {
			db.Exec("DELETE FROM orders WHERE id = ?", orderID)
		}
		return nil
	})
}

func Migrate(ctx context.Context, rs *redsync.Redsync, db *sql.DB, requestID string) error {
	return with(ctx, rs, "schema_migration", func() error {
		slog.Info("migrating", "request", requestID)
		_, err := db.Exec("ALTER TABLE orders ADD paid bool")
		return err
	})
}

func Report(ctx context.Context, rs *redsync.Redsync, db *sql.DB, cfg Config) error {
	return with(ctx, rs, "cron:daily_report", func() error {
		_, err := db.Exec("INSERT INTO reports SELECT ?, count(*) FROM orders", cfg.ID)
		return err
	})
}

func Background(c *redislock.Client, id string, fn func()) error {
	ctx := context.WithValue(context.TODO(), Config{}, id)
	l, err := c.Obtain(ctx, "job:"+id, time.Minute, nil)
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	fn()
	return nil
}
