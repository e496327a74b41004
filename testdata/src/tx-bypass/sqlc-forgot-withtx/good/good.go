// Package good shows every query going through Queries.WithTx.
package good

import (
	"context"
	"database/sql"
)

type DBTX interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

type Queries struct{ db DBTX }

func New(db DBTX) *Queries { return &Queries{db: db} }

func (q *Queries) WithTx(tx *sql.Tx) *Queries { return &Queries{db: tx} }

func (q *Queries) Touch(ctx context.Context, id string) error {
	_, err := q.db.ExecContext(ctx, "UPDATE posts SET seen = now() WHERE id = $1", id)
	return err
}

type Store struct {
	*Queries
	pool *sql.DB
}

func NewStore(db *sql.DB) *Store { return &Store{Queries: New(db), pool: db} }

func (s *Store) Link(ctx context.Context, a, b string) error {
	tx, err := s.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	q := s.WithTx(tx)
	if err := q.Touch(ctx, a); err != nil {
		return err
	}
	if err := q.Touch(ctx, b); err != nil {
		return err
	}
	return tx.Commit()
}
