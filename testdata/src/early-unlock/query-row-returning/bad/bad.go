// Package bad shows a write made through QueryRow with RETURNING under a local lock.
package bad

import (
	"database/sql"
	"sync"
)

type Numbers struct {
	mu sync.Mutex
	db *sql.DB
}

func (n *Numbers) next(tx *sql.Tx) (id int, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	err = tx.QueryRow("INSERT INTO invoices SELECT max(id) + 1 FROM invoices RETURNING id").Scan(&id)
	return
}

func (n *Numbers) Issue() (int, error) {
	tx, err := n.db.Begin()
	if err != nil {
		return 0, err
	}
	defer tx.Rollback()
	id, err := n.next(tx) // BUG: released before the commit // want `^n\.mu.*\(early-unlock\)$`
	if err != nil {
		return 0, err
	}
	return id, tx.Commit()
}
