// Package good shows an ent transaction carried in a context, and one run by the runtime.
package good

import (
	"context"
	"strconv"

	"example.com/fixtures/ent"
	lockrt "github.com/lockvet/lockvet/runtime"
)

type Repo struct{ client *ent.Client }

func (r Repo) wallets(ctx context.Context) *ent.WalletClient {
	if tx := ent.TxFromContext(ctx); tx != nil {
		return tx.Wallet
	}
	return r.client.Wallet
}

func (r Repo) Clear(ctx context.Context, id int) error {
	tx, err := r.client.Tx(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	ctx = ent.NewTxContext(ctx, tx)
	if err := r.wallets(ctx).DeleteOneID(id).Exec(ctx); err != nil {
		return err
	}
	return tx.Commit()
}

func (r Repo) Locked(ctx context.Context, locks *lockrt.Client, id int) error {
	return lockrt.SQL(r.client.BeginTx, nil).Transact(ctx, locks, []string{"wallet:" + strconv.Itoa(id)}, func(ctx context.Context, tx *ent.Tx) error {
		return tx.Wallet.DeleteOneID(id).Exec(ctx)
	})
}
