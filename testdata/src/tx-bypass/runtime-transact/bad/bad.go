// Package bad shows a statement on the pool inside DB.Transact, both set by a constructor.
package bad

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	lockrt "github.com/lockvet/lockvet/runtime"
)

type Bank struct {
	pool  *pgxpool.Pool
	db    *lockrt.DB[pgx.Tx]
	locks *lockrt.Client
}

func New(pool *pgxpool.Pool, locks *lockrt.Client) *Bank {
	return &Bank{pool: pool, db: lockrt.Pgx(pool.BeginTx, pgx.TxOptions{}), locks: locks}
}

func (b *Bank) Pay(ctx context.Context, id string) error {
	return b.db.Transact(ctx, b.locks, []string{"wallet:" + id}, func(ctx context.Context, tx pgx.Tx) error {
		_, err := b.pool.Exec(ctx, "UPDATE wallets SET n = n - 1 WHERE id = $1", id) // BUG: goes to the pool // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
		return err
	})
}
