// Package good shows transactions kept in maps, sent on channels and begun lazily.
package good

import (
	"database/sql"
	"errors"
	"iter"
	"sync"
)

type Server struct {
	db   *sql.DB
	mu   sync.Mutex
	open map[string]*sql.Tx
}

func (s *Server) Begin(id string) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, dup := s.open[id]; dup {
		return tx.Rollback()
	}
	s.open[id] = tx
	return nil
}

func (s *Server) Exec(id, q string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.open[id].Exec(q)
	return err
}

func (s *Server) Flush() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, tx := range s.open {
		err = errors.Join(err, tx.Commit())
		delete(s.open, id)
	}
	return err
}

func Lazy(db *sql.DB, rows <-chan string) (err error) {
	var tx *sql.Tx
	n := 0
	flush := func() error {
		if tx == nil {
			return nil
		}
		defer func() { tx, n = nil, 0 }()
		return tx.Commit()
	}
	for row := range rows {
		if tx == nil {
			if tx, err = db.Begin(); err != nil {
				return err
			}
		}
		if _, err := tx.Exec("INSERT INTO t VALUES (?)", row); err != nil {
			tx.Rollback()
			return err
		}
		if n++; n == 100 {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

func Stream(db *sql.DB) (<-chan string, error) {
	tx, err := db.Begin()
	if err != nil {
		return nil, err
	}
	out := make(chan string)
	go func() {
		defer close(out)
		defer tx.Rollback()
		var s string
		tx.QueryRow("SELECT name FROM t").Scan(&s)
		out <- s
	}()
	return out, nil
}

func Rows(db *sql.DB) iter.Seq2[*sql.Tx, error] {
	return func(yield func(*sql.Tx, error) bool) {
		for range 3 {
			tx, err := db.Begin()
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(tx, nil) {
				tx.Rollback()
				return
			}
			if tx.Commit() == nil {
				return
			}
		}
	}
}

func Attempts(db *sql.DB) error {
	for tx, err := range Rows(db) {
		if err != nil {
			return err
		}
		if _, err := tx.Exec("DELETE FROM t"); err != nil {
			return err
		}
	}
	return nil
}
