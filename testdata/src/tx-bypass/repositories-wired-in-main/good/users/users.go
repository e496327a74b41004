// Package users changes accounts.
package users

import "github.com/jmoiron/sqlx"

type Recorder interface{ Record(string) }

type Service struct {
	db    *sqlx.DB
	audit Recorder
}

func New(db *sqlx.DB, r Recorder) *Service { return &Service{db, r} }

func (s *Service) Ban(id string) error {
	tx := s.db.MustBegin()
	defer tx.Rollback()
	tx.MustExec("UPDATE users SET banned = true WHERE id = $1", id)
	s.audit.Record("ban " + id)
	return tx.Commit()
}
