// Package good shows DB.Transact and DB.AfterCommit with database/sql, pgx and gorm.
package good

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	lockrt "github.com/lockvet/lockvet/runtime"
	"gorm.io/gorm"
)

const debit = "UPDATE wallets SET n = n - 1 WHERE id = $1"

func SQL(ctx context.Context, locks *lockrt.Client, db *sql.DB, id string) error {
	err := lockrt.SQL(db.BeginTx, nil).Transact(ctx, locks, []string{"stock:" + id, "wallet:" + id}, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, debit, id)
		return err
	})
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "INSERT INTO audit VALUES ($1)", id)
	return err
}

func Pgx(ctx context.Context, locks *lockrt.Client, pool *pgxpool.Pool, id string) error {
	db := lockrt.Pgx(pool.BeginTx, pgx.TxOptions{}).Fenced(lockrt.PostgreSQL)
	return db.Transact(ctx, locks, []string{"wallet:" + id}, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, debit, id)
		return err
	})
}

func Gorm(ctx context.Context, locks *lockrt.Client, db *gorm.DB, id string) error {
	return lockrt.Gorm(db, nil).Transact(ctx, locks, []string{"wallet:" + id}, func(_ context.Context, tx *gorm.DB) error {
		return tx.Exec(debit, id).Error
	})
}

func Tied(ctx context.Context, locks *lockrt.Client, db *sql.DB, id string) error {
	lease, err := locks.Lock(ctx, "wallet:"+id)
	if err != nil {
		return err
	}
	defer lease.Release(ctx)
	tx, err := db.BeginTx(lease.Context(), nil)
	if err != nil {
		return err
	}
	end, err := lockrt.SQL(db.BeginTx, nil).AfterCommit(ctx, lease, tx)
	if err != nil {
		return err
	}
	defer end.Rollback()
	if _, err := tx.ExecContext(lease.Context(), debit, id); err != nil {
		return err
	}
	lease.Release(ctx)
	return end.Commit()
}
