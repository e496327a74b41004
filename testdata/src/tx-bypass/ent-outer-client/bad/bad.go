// Package bad shows ent's client used inside its own WithTx helper.
package bad

import (
	"context"
	"errors"

	"example.com/fixtures/ent"
)

func WithTx(ctx context.Context, client *ent.Client, fn func(*ent.Tx) error) error {
	tx, err := client.Tx(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if v := recover(); v != nil {
			tx.Rollback()
			panic(v)
		}
	}()
	if err := fn(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

func credit(ctx context.Context, client *ent.Client, id, cents int) error {
	return client.Wallet.UpdateOneID(id).AddCents(cents).Exec(ctx)
}

func Move(ctx context.Context, client *ent.Client, from, to int) error {
	return WithTx(ctx, client, func(tx *ent.Tx) error {
		if err := tx.Wallet.UpdateOneID(from).AddCents(-1).Exec(ctx); err != nil {
			return err
		}
		return credit(ctx, client, to, 1) // BUG: goes to the pool // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
	})
}
