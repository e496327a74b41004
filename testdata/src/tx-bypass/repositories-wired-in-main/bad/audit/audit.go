// Package audit records events.
package audit

import "github.com/jmoiron/sqlx"

type Log struct{ db *sqlx.DB }

func New(db *sqlx.DB) *Log { return &Log{db} }

func (l *Log) Record(what string) { l.db.MustExec("INSERT INTO audit VALUES ($1)", what) }
