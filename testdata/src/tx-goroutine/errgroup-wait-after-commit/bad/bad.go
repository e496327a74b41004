// Package bad shows a commit that comes before the group's Wait.
package bad

import (
	"context"
	"errors"

	"github.com/uptrace/bun"
	"golang.org/x/sync/errgroup"
)

func Load(ctx context.Context, db *bun.DB, rows []string) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	var g errgroup.Group
	for _, row := range rows {
		g.Go(func() error { // BUG: may run after the commit // want `^goroutine uses a transaction.*\(tx-goroutine\)$`
			_, err := tx.NewRaw("INSERT INTO t VALUES (?)", row).Exec(ctx)
			return err
		})
	}
	return errors.Join(tx.Commit(), g.Wait())
}
