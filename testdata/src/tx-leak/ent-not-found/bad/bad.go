// Package bad shows an ent transaction left open when a row is missing.
package bad

import (
	"context"
	"errors"

	"example.com/fixtures/ent"
)

func Empty(ctx context.Context, client *ent.Client, id int) error {
	tx, err := client.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	w, err := tx.Wallet.Get(ctx, id)
	if ent.IsNotFound(err) {
		return nil // BUG: still open // want `^this path leaves the transaction.*\(tx-leak\)$`
	}
	if err == nil {
		err = w.Update().SetCents(0).Exec(ctx)
	}
	if err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}
