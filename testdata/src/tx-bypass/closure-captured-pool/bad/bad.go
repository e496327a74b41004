// Package bad shows a closure made before the transaction that captured the pool.
package bad

import (
	"context"
	"os"
	"slices"

	"github.com/jmoiron/sqlx"
)

func Merge(ctx context.Context, db *sqlx.DB, ids []int) error {
	exists := func(id int) (ok bool) {
		sqlx.GetContext(ctx, db, &ok, "SELECT true FROM tags WHERE id = ?", id) // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
		return ok
	}
	tx, err := db.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if slices.ContainsFunc(ids, exists) {
		return os.ErrExist
	}
	return tx.Commit()
}
