// Package bad shows one repository method that ignores the transaction carried in the context.
package bad

import (
	"context"

	"example.com/fixtures/tx-bypass/repository-ignores-context/bad/repo"
)

type Blog struct{ store *repo.Store }

func (b *Blog) Publish(ctx context.Context, post int64) error {
	return b.store.WithTx(ctx, func(ctx context.Context) error {
		if err := b.store.MarkPublished(ctx, post); err != nil {
			return err
		}
		return b.store.DropDrafts(ctx, post) // BUG: DropDrafts goes to the pool // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
	})
}
