// Package good shows local locks around caches and statements that a transaction only passes by.
package good

import (
	"context"
	"database/sql"
	"os"
	"sync"

	"github.com/go-redsync/redsync/v4"
)

type Store struct {
	db     *sql.DB
	mu     sync.Mutex
	stmts  map[string]*sql.Stmt
	active map[*sql.Tx]bool
	closed bool
}

func (s *Store) begin() (*sql.Tx, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, os.ErrClosed
	}
	tx, err := s.db.Begin()
	if err == nil {
		s.active[tx] = true
	}
	return tx, err
}

func (s *Store) stmt(tx *sql.Tx, name string) *sql.Stmt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return tx.Stmt(s.stmts[name])
}

func (s *Store) forget(tx *sql.Tx) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.active, tx)
}

func (s *Store) Drop(id string) error {
	tx, err := s.begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := s.stmt(tx, "drop").Exec(id); err != nil {
		return err
	}
	s.forget(tx)
	return tx.Commit()
}

func ReadOnly(ctx context.Context, db *sql.DB, m *redsync.Mutex) (n int, err error) {
	if err := m.Lock(); err != nil {
		return 0, err
	}
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		m.Unlock()
		return 0, err
	}
	defer tx.Rollback()
	err = tx.QueryRow("SELECT count(*) FROM t").Scan(&n)
	m.Unlock()
	if err != nil {
		return 0, err
	}
	return n, tx.Commit()
}
