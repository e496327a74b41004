// Package good shows a wrapper that skips a key which the context says is held, and one that joins an
// open transaction.
package good

import (
	"context"
	"database/sql"
	"errors"

	"github.com/go-redsync/redsync/v4"
)

type heldKey string

type Locks struct{ rs *redsync.Redsync }

func (l Locks) Do(ctx context.Context, key string, fn func(context.Context) error) error {
	if ctx.Value(heldKey(key)) != nil {
		return fn(ctx)
	}
	m := l.rs.NewMutex(key)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	return fn(context.WithValue(ctx, heldKey(key), true))
}

type txKey struct{}

func InTx(ctx context.Context, db *sql.DB, fn func(context.Context, *sql.Tx) error) error {
	if tx, _ := ctx.Value(txKey{}).(*sql.Tx); tx != nil {
		return fn(ctx, tx)
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := fn(context.WithValue(ctx, txKey{}, tx), tx); err != nil {
		return err
	}
	return tx.Commit()
}

func Debit(ctx context.Context, l Locks, db *sql.DB, id string) error {
	return l.Do(ctx, "wallet:"+id, func(ctx context.Context) error {
		return InTx(ctx, db, func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.Exec("UPDATE wallets SET n = n - 1 WHERE id = ?", id)
			return err
		})
	})
}

func Twice(ctx context.Context, l Locks, db *sql.DB, id string) error {
	return l.Do(ctx, "wallet:"+id, func(ctx context.Context) error {
		return InTx(ctx, db, func(ctx context.Context, _ *sql.Tx) error {
			return errors.Join(Debit(ctx, l, db, id), Debit(ctx, l, db, id))
		})
	})
}
