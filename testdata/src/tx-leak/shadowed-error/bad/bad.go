// Package bad shows a deferred rollback that tests an error variable which the failing path never
// sets.
package bad

import (
	"fmt"

	"github.com/jmoiron/sqlx"
)

type Tags struct{ db *sqlx.DB }

func (t *Tags) Add(post int64, tags []string) error {
	tx, err := t.db.Beginx()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback()
		}
	}()
	for _, tag := range tags {
		if _, err := tx.Exec("INSERT INTO tags VALUES ($1, $2)", post, tag); err != nil {
			return fmt.Errorf("tag %q: %w", tag, err) // BUG: the outer err stays nil, so nothing rolls back // want `^this path leaves the transaction.*\(tx-leak\)$`
		}
	}
	return tx.Commit()
}
