// Package good shows a release after a helper, a method value or a deferred function has ended the
// transaction.
package good

import (
	"context"
	"database/sql"
	"errors"

	"github.com/go-redsync/redsync/v4"
)

func finish(tx *sql.Tx, err error) error {
	end := tx.Commit
	if err != nil {
		end = tx.Rollback
	}
	return errors.Join(err, end())
}

func Helper(rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("wallet:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err == nil {
		_, err = tx.Exec("UPDATE wallets SET n = 0 WHERE id = ?", id)
		err = finish(tx, err)
	}
	m.Unlock()
	return err
}

func Flag(rs *redsync.Redsync, db *sql.DB, id string) error {
	m := rs.NewMutex("wallet:" + id)
	if err := m.Lock(); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		m.Unlock()
		return err
	}
	ok := false
	defer func() {
		defer m.Unlock()
		if ok {
			tx.Commit()
			return
		}
		tx.Rollback()
	}()
	_, err = tx.Exec("UPDATE wallets SET n = 0 WHERE id = ?", id)
	ok = err == nil
	return err
}

func Own(db *sql.DB, tx *sql.Tx) (err error) {
	own := tx == nil
	if own {
		if tx, err = db.Begin(); err != nil {
			return err
		}
		defer tx.Rollback()
	}
	if _, err = tx.Exec("DELETE FROM carts"); err != nil || !own {
		return err
	}
	return tx.Commit()
}

func Outer(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	err = Own(db, tx)
	return finish(tx, err)
}

func Retried(ctx context.Context, db *sql.DB, retry func(error) bool) error {
	for {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		if _, err = tx.Exec("DELETE FROM carts"); err == nil {
			err = tx.Commit()
		} else {
			tx.Rollback()
		}
		if err == nil || !retry(err) {
			return err
		}
	}
}
