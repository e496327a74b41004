// Package transactions shows transactions that have ended, or need no rollback, without a call that says so.
package transactions

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
)

type Shop struct {
	db, ro *sql.DB
	g      *gorm.DB
}

func (s *Shop) EitherPool(ro bool) error {
	db := s.db
	if ro {
		db = s.ro
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if ro {
		s.db.Exec("update a")
	}
	return tx.Commit()
}

func (s *Shop) Cancelled(ctx context.Context) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	default:
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, "x"); err != nil {
		if !errors.Is(err, context.Canceled) {
			tx.Rollback()
		}
		return err
	}
	return tx.Commit()
}

func (s *Shop) Done() error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if _, err := tx.Exec("x"); err != nil {
		if err != sql.ErrTxDone {
			tx.Rollback()
		}
		return err
	}
	return tx.Commit()
}

func (s *Shop) DeferCommit() error {
	tx := s.g.Begin()
	defer tx.Commit()
	if err := tx.Create(1).Error; err != nil {
		tx.Rollback()
		return err
	}
	return nil
}

func OwnConnection(ctx context.Context) error {
	c, err := pgx.Connect(ctx, "")
	if err != nil {
		return err
	}
	defer c.Close(ctx)
	tx, err := c.Begin(ctx)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, "x"); err != nil {
		return err
	}
	return tx.Commit(ctx)
}
