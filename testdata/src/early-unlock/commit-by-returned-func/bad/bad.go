// Package bad shows a commit returned as a function and called after the locking helper has returned.
package bad

import (
	"context"
	"database/sql"
	"time"

	"github.com/bsm/redislock"
)

func stage(ctx context.Context, c *redislock.Client, db *sql.DB, id string) (commit func() error, err error) {
	l, err := c.Obtain(ctx, "stock:"+id, time.Minute, nil)
	if err != nil {
		return nil, err
	}
	defer l.Release(ctx) // BUG: the caller commits later // want `^stock:\*.*\(early-unlock\)$`
	tx, err := db.Begin()
	if err != nil {
		return nil, err
	}
	if _, err := tx.Exec("UPDATE stock SET n = n - 1 WHERE id = ?", id); err != nil {
		tx.Rollback()
		return nil, err
	}
	return tx.Commit, nil
}

func Take(ctx context.Context, c *redislock.Client, db *sql.DB, id string) error {
	commit, err := stage(ctx, c, db, id)
	if err != nil {
		return err
	}
	return commit()
}
