// Package bad shows a mutex that guards a transaction's read and write but not its commit.
package bad

import (
	"context"
	"database/sql"
	"sync"
)

type Numbering struct {
	mu sync.Mutex
	db *sql.DB
}

func (n *Numbering) NewInvoice(ctx context.Context, customer string) error {
	tx, err := n.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	n.mu.Lock()
	err = insertNext(ctx, tx, customer)
	n.mu.Unlock() // BUG: the next caller cannot see the new number yet // want `^n\.mu.*\(early-unlock\)$`
	if err != nil {
		return err
	}
	return tx.Commit()
}

func insertNext(ctx context.Context, tx *sql.Tx, customer string) error {
	var last int64
	if err := tx.QueryRowContext(ctx, "SELECT COALESCE(MAX(no), 0) FROM invoices").Scan(&last); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "INSERT INTO invoices VALUES ($1, $2)", last+1, customer)
	return err
}
