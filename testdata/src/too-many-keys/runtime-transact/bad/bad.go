// Package bad shows six keys given to DB.Transact.
package bad

import (
	"context"
	"database/sql"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Close(ctx context.Context, locks *lockrt.Client, db *lockrt.DB[*sql.Tx], fn func(context.Context, *sql.Tx) error) error {
	books := []string{"book:sales", "book:costs", "book:tax"}
	more := []string{"book:wages", "book:rent", "book:loans"}
	return db.Transact(ctx, locks, append(books, more...), fn) // BUG: six keys // want `^6 keys in one multi-lock.*\(too-many-keys\)$`
}
