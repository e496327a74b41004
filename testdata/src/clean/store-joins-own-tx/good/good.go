// Package good shows stores that begin a transaction only if they are not bound to one.
package good

import (
	"database/sql"
	"errors"
)

type Querier interface {
	Exec(string, ...any) (sql.Result, error)
}

type Store struct{ q Querier }

func New(db *sql.DB) Store { return Store{db} }

func (s Store) Atomic(fn func(Store) error) error {
	db, ok := s.q.(*sql.DB)
	if !ok {
		return fn(s)
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := fn(Store{tx}); err != nil {
		return err
	}
	return tx.Commit()
}

func (s Store) Drop(id string) error {
	return s.Atomic(func(s Store) error {
		_, err := s.q.Exec("DELETE FROM users WHERE id = ?", id)
		return err
	})
}

func DropBoth(db *sql.DB, a, b string) error {
	return New(db).Atomic(func(s Store) error { return errors.Join(s.Drop(a), s.Drop(b)) })
}

type Session struct {
	db    *sql.DB
	tx    *sql.Tx
	depth int
}

func (s *Session) Begin() (err error) {
	if s.depth == 0 {
		if s.tx, err = s.db.Begin(); err != nil {
			return err
		}
	}
	s.depth++
	return nil
}

func (s *Session) End() error {
	if s.depth--; s.depth > 0 {
		return nil
	}
	tx := s.tx
	s.tx = nil
	return tx.Commit()
}

func (s *Session) q() Querier {
	if s.tx != nil {
		return s.tx
	}
	return s.db
}

func (s *Session) One(id string) error {
	if err := s.Begin(); err != nil {
		return err
	}
	defer s.End()
	_, err := s.q().Exec("DELETE FROM users WHERE id = ?", id)
	return err
}

func (s *Session) Two(a, b string) error {
	if err := s.Begin(); err != nil {
		return err
	}
	defer s.End()
	return errors.Join(s.One(a), s.One(b))
}
