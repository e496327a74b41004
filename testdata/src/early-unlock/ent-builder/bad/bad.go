// Package bad shows a release between an ent builder's Save and the commit.
package bad

import (
	"context"

	"example.com/fixtures/ent"
	"github.com/go-redsync/redsync/v4"
)

func Open(ctx context.Context, client *ent.Client, rs *redsync.Redsync, user string) error {
	m := rs.NewMutex("wallet:" + user)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	tx, err := client.Tx(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if _, err := tx.Wallet.Create().SetCents(0).Save(ctx); err != nil {
		return err
	}
	m.Unlock() // BUG: before the commit // want `^wallet:\*.*\(early-unlock\)$`
	return tx.Commit()
}
