// Package bad shows a rebound store that leaves one repository on the pool.
package bad

import (
	"context"

	"github.com/uptrace/bun"
)

type repo struct{ db bun.IDB }

func (r repo) Delete(ctx context.Context, table string) error {
	_, err := r.db.NewDelete().Table(table).Where("true").Exec(ctx)
	return err
}

type Store struct {
	db           *bun.DB
	Users, Posts repo
}

func New(db *bun.DB) *Store { return &Store{db, repo{db}, repo{db}} }

func (s *Store) InTx(ctx context.Context, fn func(*Store) error) error {
	return s.db.RunInTx(ctx, nil, func(_ context.Context, tx bun.Tx) error {
		return fn(&Store{Users: repo{tx}, Posts: s.Posts})
	})
}

func (s *Store) Wipe(ctx context.Context) error {
	return s.InTx(ctx, func(s *Store) error {
		if err := s.Users.Delete(ctx, "users"); err != nil {
			return err
		}
		return s.Posts.Delete(ctx, "posts") // BUG: still on the pool // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
	})
}
