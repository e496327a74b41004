// Package returned shows a rollback that is deferred for errors, and errors that are never compared with nil.
package returned

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"gorm.io/gorm"
)

type Errors interface{ NotFound(what string) error }

type Shop struct {
	db   *sql.DB
	p    *pgxpool.Pool
	g    *gorm.DB
	errs Errors
}

func (s *Shop) Unseen(ctx context.Context, n int) (err error) {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback()
		}
	}()
	if n == 0 {
		return s.errs.NotFound("order")
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return tx.Commit()
}

func (s *Shop) Uncommitted() (err error) {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback()
		}
	}()
	_, err = tx.Exec("update orders set paid = true")
	return err // want `\(tx-leak\)$`
}

func (s *Shop) NoRows(n int) (err error) {
	tx := s.g.Begin()
	defer func() {
		if err != nil {
			tx.Rollback()
		}
	}()
	if r := tx.Create(&n); r.Error != nil {
		return r.Error
	}
	r := tx.Save(&n)
	if r.Error != nil || r.RowsAffected == 0 {
		err = r.Error
		return // want `\(tx-leak\)$`
	}
	return tx.Commit().Error
}

func (s *Shop) Classified(ctx context.Context) (err error) {
	tx, err := s.p.Begin(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback(ctx)
		}
	}()
	var n int
	err = tx.QueryRow(ctx, "select 1").Scan(&n)
	if errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	if err == io.EOF {
		return err
	}
	var pe *os.PathError
	if errors.As(err, &pe) {
		return err
	}
	if os.IsNotExist(err) {
		return err
	}
	switch {
	case err != nil:
		return err
	}
	return tx.Commit(ctx)
}
