// Package good shows a bun query built on the pool but run on the transaction through Conn.
package good

import (
	"context"

	"github.com/uptrace/bun"
)

func Publish(ctx context.Context, db *bun.DB, id int) error {
	return db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if _, err := tx.NewDelete().Table("drafts").Where("id = ?", id).Exec(ctx); err != nil {
			return err
		}
		_, err := db.NewUpdate().Conn(tx).Table("posts").Set("live = true").Where("id = ?", id).Exec(ctx)
		return err
	})
}
