// Package bad shows a callback that passes on the outer context, which carries no transaction.
package bad

import (
	"context"

	"gorm.io/gorm"
)

type key struct{}

type Repo struct{ db *gorm.DB }

func (r *Repo) conn(ctx context.Context) *gorm.DB {
	if tx, ok := ctx.Value(key{}).(*gorm.DB); ok {
		return tx
	}
	return r.db.WithContext(ctx)
}

func (r *Repo) InTx(ctx context.Context, fn func(context.Context) error) error {
	return r.db.Transaction(func(tx *gorm.DB) error { return fn(context.WithValue(ctx, key{}, tx)) })
}

func (r *Repo) Delete(ctx context.Context, table, id string) error {
	return r.conn(ctx).Table(table).Delete(nil, "id = ?", id).Error
}

func (r *Repo) Purge(id string) error {
	ctx := context.Background()
	return r.InTx(ctx, func(txCtx context.Context) error {
		if err := r.Delete(txCtx, "posts", id); err != nil {
			return err
		}
		return r.Delete(ctx, "users", id) // BUG: this context has no transaction // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
	})
}
