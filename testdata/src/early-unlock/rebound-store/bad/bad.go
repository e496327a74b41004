// Package bad shows a store copied onto a transaction, whose method locks and unlocks inside it.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
	"github.com/jmoiron/sqlx"
)

type Store struct {
	db  *sqlx.DB
	ext sqlx.ExtContext
	rs  *redsync.Redsync
}

func (s *Store) Atomic(ctx context.Context, fn func(*Store) error) error {
	tx, err := s.db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	bound := *s
	bound.ext = tx
	if err := fn(&bound); err != nil {
		return err
	}
	return tx.Commit()
}

func (s *Store) locked(key string, fn func() error) error {
	m := s.rs.NewMutex(key)
	if err := m.Lock(); err != nil {
		return err
	}
	defer m.Unlock()
	return fn()
}

func (s *Store) take(ctx context.Context, item string) error {
	_, err := s.ext.ExecContext(ctx, "UPDATE stock SET n = n - 1 WHERE id = ?", item)
	return err
}

func (s *Store) Sell(ctx context.Context, item string) error {
	return s.Atomic(ctx, func(s *Store) error {
		return s.locked("stock:"+item, func() error { return s.take(ctx, item) }) // BUG: released inside the transaction // want `^stock:\*.*\(early-unlock\)$`
	})
}
