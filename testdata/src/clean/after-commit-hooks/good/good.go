// Package good shows releases that are queued and run after the transaction has ended.
package good

import (
	"database/sql"
	"sync"
)

type Unit struct {
	*sql.Tx
	after []func()
}

func (u *Unit) After(fn func()) { u.after = append(u.after, fn) }

func Run(db *sql.DB, fn func(*Unit) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	u := &Unit{Tx: tx}
	defer func() {
		for _, fn := range u.after {
			fn()
		}
	}()
	defer tx.Rollback()
	if err := fn(u); err != nil {
		return err
	}
	return tx.Commit()
}

var mu sync.Mutex

func Bump(db *sql.DB) error {
	return Run(db, func(u *Unit) error {
		mu.Lock()
		u.After(mu.Unlock)
		_, err := u.Exec("UPDATE counters SET n = n + 1")
		return err
	})
}
