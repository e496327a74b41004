// Package bad shows a bun query built on the pool inside RunInTx.
package bad

import (
	"context"

	"github.com/uptrace/bun"
)

func Publish(ctx context.Context, db *bun.DB, id int) error {
	return db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if _, err := tx.NewDelete().Table("drafts").Where("id = ?", id).Exec(ctx); err != nil {
			return err
		}
		_, err := db.NewUpdate().Table("posts").Set("live = true").Where("id = ?", id).Exec(ctx) // BUG: goes to the pool // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
		return err
	})
}
