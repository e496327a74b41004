// Package good shows statements on the pool that are deferred or queued until the transaction has
// ended.
package good

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"xorm.io/xorm"
)

func Deferred(ctx context.Context, pool *pgxpool.Pool) (err error) {
	defer func() { pool.Exec(ctx, "INSERT INTO audit VALUES ($1)", err == nil) }()
	tx, err := pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	return tx.Commit(ctx)
}

func Queued(ctx context.Context, pool *pgxpool.Pool) error {
	var after []func()
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		after = append(after, func() { pool.Exec(ctx, "NOTIFY changed") })
		_, err := tx.Exec(ctx, "DELETE FROM t")
		return err
	})
	for _, fn := range after {
		fn()
	}
	return err
}

func CommitFailed(ctx context.Context, pool *pgxpool.Pool) error {
	tx, err := pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	if err := tx.Commit(ctx); err != nil {
		pool.Exec(ctx, "INSERT INTO failures VALUES ($1)", err.Error())
		return err
	}
	return nil
}

func OnConn(ctx context.Context, conn *pgx.Conn) error {
	tx, err := conn.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	if _, err := tx.Conn().Exec(ctx, "SET LOCAL lock_timeout = 100"); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

func Xorm(e *xorm.Engine) error {
	s := e.NewSession()
	defer s.Close()
	if err := s.Begin(); err != nil {
		return err
	}
	if _, err := s.Exec("DELETE FROM " + e.Quote(e.TableName("t"))); err != nil {
		return err
	}
	if err := s.Commit(); err != nil {
		return err
	}
	_, err := s.Exec("VACUUM")
	return err
}
