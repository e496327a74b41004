// Package bad shows an errgroup waited for only after the transaction callback has returned.
package bad

import (
	"context"
	"errors"

	"github.com/uptrace/bun"
	"golang.org/x/sync/errgroup"
)

type Contacts struct{ db *bun.DB }

func (c *Contacts) Import(ctx context.Context, emails []string) error {
	var g errgroup.Group
	err := c.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		for _, email := range emails {
			g.Go(func() error { // BUG: RunInTx commits without waiting for this // want `^goroutine uses a transaction.*\(tx-goroutine\)$`
				_, err := tx.ExecContext(ctx, "INSERT INTO contacts VALUES (?)", email)
				return err
			})
		}
		return nil
	})
	return errors.Join(err, g.Wait())
}
