// Package bad shows a unit of work whose Commit releases first.
package bad

import (
	"context"
	"errors"

	"github.com/go-redsync/redsync/v4"
	"github.com/uptrace/bun"
)

type Work struct {
	tx   bun.Tx
	lock *redsync.Mutex
}

func Begin(ctx context.Context, db *bun.DB, rs *redsync.Redsync, key string) (*Work, error) {
	m := rs.NewMutex(key)
	if err := m.LockContext(ctx); err != nil {
		return nil, err
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		m.Unlock()
		return nil, err
	}
	return &Work{tx, m}, nil
}

func (w *Work) Finish(err error) error {
	w.lock.Unlock() // BUG: before the commit // want `^note:\*.*\(early-unlock\)$`
	if err != nil {
		return errors.Join(err, w.tx.Rollback())
	}
	return w.tx.Commit()
}

func Archive(ctx context.Context, db *bun.DB, rs *redsync.Redsync, id string) error {
	w, err := Begin(ctx, db, rs, "note:"+id)
	if err != nil {
		return err
	}
	_, err = w.tx.NewUpdate().Table("notes").Set("archived = true").Where("id = ?", id).Exec(ctx)
	return w.Finish(err)
}
