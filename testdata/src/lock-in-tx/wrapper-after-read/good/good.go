// Package good shows the lock wrapper called before the transaction begins.
package good

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/fixtures/lock-in-tx/wrapper-after-read/good/gate"
)

type Rooms struct {
	pool *pgxpool.Pool
	gate *gate.Gate
}

func (r *Rooms) Book(ctx context.Context, room, guest string) error {
	leave, err := r.gate.Enter(ctx, room)
	if err != nil {
		return err
	}
	defer leave()
	tx, err := r.pool.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead})
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	var free bool
	if err := tx.QueryRow(ctx, "SELECT guest IS NULL FROM rooms WHERE id = $1", room).Scan(&free); err != nil {
		return err
	}
	if !free {
		return errors.New("room is taken")
	}
	if _, err := tx.Exec(ctx, "UPDATE rooms SET guest = $1 WHERE id = $2", guest, room); err != nil {
		return err
	}
	return tx.Commit(ctx)
}
