// Package good shows every repository method using the transaction carried in the context.
package good

import (
	"context"

	"example.com/fixtures/tx-bypass/repository-ignores-context/good/repo"
)

type Blog struct{ store *repo.Store }

func (b *Blog) Publish(ctx context.Context, post int64) error {
	return b.store.WithTx(ctx, func(ctx context.Context) error {
		if err := b.store.MarkPublished(ctx, post); err != nil {
			return err
		}
		return b.store.DropDrafts(ctx, post)
	})
}
