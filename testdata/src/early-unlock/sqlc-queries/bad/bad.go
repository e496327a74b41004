// Package bad shows a release before the commit of writes made through Queries.WithTx.
package bad

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.etcd.io/etcd/client/v3/concurrency"
)

type DBTX interface {
	Exec(context.Context, string, ...any) (pgconn.CommandTag, error)
}

type Queries struct{ db DBTX }

func New(db DBTX) *Queries { return &Queries{db: db} }

func (q *Queries) WithTx(tx pgx.Tx) *Queries { return &Queries{db: tx} }

func (q *Queries) Debit(ctx context.Context, id string) error {
	_, err := q.db.Exec(ctx, "UPDATE wallets SET n = n - 1 WHERE id = $1", id)
	return err
}

type Service struct {
	pool    *pgxpool.Pool
	q       *Queries
	session *concurrency.Session
}

func NewService(pool *pgxpool.Pool, s *concurrency.Session) *Service {
	return &Service{pool, New(pool), s}
}

func (s *Service) Pay(ctx context.Context, id string) error {
	m := concurrency.NewMutex(s.session, "/wallet/"+id)
	if err := m.Lock(ctx); err != nil {
		return err
	}
	tx, err := s.pool.Begin(ctx)
	if err != nil {
		m.Unlock(ctx)
		return err
	}
	defer tx.Rollback(ctx)
	err = s.q.WithTx(tx).Debit(ctx, id)
	m.Unlock(ctx) // BUG: before the commit // want `^/wallet/\*.*\(early-unlock\)$`
	if err != nil {
		return err
	}
	return tx.Commit(ctx)
}
