// Package good shows the client of an ent transaction, inside a WithTx helper.
package good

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
		return credit(ctx, tx.Client(), to, 1)
	})
}
