// Package good shows transaction wrappers that remember their outcome in a field or an error.
package good

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
)

type Tx struct {
	*sql.Tx
	done bool
}

func Begin(db *sql.DB) (*Tx, error) {
	tx, err := db.Begin()
	if err != nil {
		return nil, err
	}
	return &Tx{Tx: tx}, nil
}

func (t *Tx) Commit() error {
	if t.done {
		return nil
	}
	t.done = true
	return t.Tx.Commit()
}

func (t *Tx) Close() {
	if !t.done {
		t.done = true
		t.Tx.Rollback()
	}
}

func Early(db *sql.DB, early bool) error {
	tx, err := Begin(db)
	if err != nil {
		return err
	}
	defer tx.Close()
	if early {
		if err := tx.Commit(); err != nil {
			return err
		}
	}
	return tx.Commit()
}

type Batch struct {
	tx  *sql.Tx
	err error
}

func (b *Batch) Exec(q string) {
	if b.err != nil {
		return
	}
	if _, b.err = b.tx.Exec(q); b.err != nil {
		b.tx.Rollback()
	}
}

func (b *Batch) End() error {
	if b.err != nil {
		return b.err
	}
	return b.tx.Commit()
}

func Sticky(db *sql.DB) error {
	b := &Batch{}
	b.tx, b.err = db.Begin()
	b.Exec("DELETE FROM a")
	b.Exec("DELETE FROM b")
	return b.End()
}

func exec(tx *sql.Tx, q string) error {
	_, err := tx.Exec(q)
	if err != nil {
		return fmt.Errorf("%w (rollback: %v)", err, tx.Rollback())
	}
	return nil
}

func CalleeRollsBack(db *sql.DB, all []string) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	for _, q := range all {
		if err := exec(tx, q); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func Nilled(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() {
		if tx != nil {
			tx.Rollback()
		}
	}()
	if _, err := tx.Exec("DELETE FROM a"); err != nil {
		return err
	}
	err, tx = tx.Commit(), nil
	return err
}

func Named(db *sql.DB) (n int, err error) {
	tx, err := db.Begin()
	if err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, tx.Rollback())
		}
	}()
	if err := tx.QueryRow("SELECT 1").Scan(&n); err != nil {
		return 0, err
	}
	if n == 0 {
		return 0, sql.ErrNoRows
	}
	return n, tx.Commit()
}

func Recovered(db *sqlx.DB) (err error) {
	tx := db.MustBegin()
	defer func() {
		if r := recover(); r != nil {
			tx.Rollback()
			err = fmt.Errorf("%v", r)
		}
	}()
	tx.MustExec("DELETE FROM a")
	return tx.Commit()
}
