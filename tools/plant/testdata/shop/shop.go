// Package shop is correct. A comment names the kinds of bug that can be planted in each function.
package shop

import (
	"context"
	"database/sql"
	"log"
	"sync"
)

type Ledger struct {
	mu    sync.RWMutex
	total int
}

func (l *Ledger) Add(n int) { // relock
	l.mu.Lock()
	l.total += n
	l.mu.Unlock()
}

func (l *Ledger) Total() int { // relock
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.total
}

type Shelf struct {
	sync.Mutex
	ledger *Ledger
	items  int
}

func (s *Shelf) Take() bool { // reverse-order drop-unlock relock
	s.Lock()
	defer s.Unlock()
	if s.items == 0 {
		return false
	}
	s.ledger.Add(1)
	return true
}

func (s *Shelf) Put(n int) { // drop-unlock
	s.Lock()
	if n < 0 {
		s.Unlock()
		return
	}
	s.items += n
	s.Unlock()
}

// Nothing write-locks names, so a second reader never waits.
var names sync.RWMutex

func Name() string {
	names.RLock()
	defer names.RUnlock()
	return "shop"
}

func Title() string {
	names.RLock()
	defer names.RUnlock()
	return "Shop"
}

var once sync.Mutex

// The early exit ends the process.
func Check(ok bool) {
	once.Lock()
	defer once.Unlock()
	if !ok {
		log.Fatal("broken")
		return
	}
}

func Sell(db *sql.DB) error { // drop-rollback use-pool early-unlock
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.Exec("DELETE FROM stock"); err != nil {
		return err
	}
	return tx.Commit()
}

func Count(db *sql.DB) (n int, err error) { // drop-rollback use-pool
	tx, err := db.Begin()
	if err != nil {
		return 0, err
	}
	if err := tx.QueryRow("SELECT count(*) FROM stock").Scan(&n); err != nil {
		tx.Rollback()
		return 0, err
	}
	return n, tx.Commit()
}

// Cancelling the context rolls back too.
func Refund(ctx context.Context, db *sql.DB) error { // use-pool early-unlock
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.ExecContext(ctx, "DELETE FROM sales"); err != nil {
		return err
	}
	return tx.Commit()
}

type Store struct{ db *sql.DB }

func (s *Store) inTx(work func(*sql.Tx) error) error { // drop-rollback
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (s *Store) Clear() error { // use-pool early-unlock
	return s.inTx(func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM stock")
		return err
	})
}
