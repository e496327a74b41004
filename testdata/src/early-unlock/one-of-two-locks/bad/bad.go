// Package bad shows two locks of which one is released before the commit.
package bad

import (
	"context"

	"github.com/go-redsync/redsync/v4"
	"github.com/jmoiron/sqlx"
)

func Buy(ctx context.Context, rs *redsync.Redsync, db *sqlx.DB, user, item string) error {
	wallet, stock := rs.NewMutex("wallet:"+user), rs.NewMutex("stock:"+item)
	if err := wallet.Lock(); err != nil {
		return err
	}
	defer wallet.Unlock()
	if err := stock.Lock(); err != nil {
		return err
	}
	tx := db.MustBegin()
	defer tx.Rollback()
	tx.MustExec("UPDATE stock SET n = n - 1 WHERE id = ?", item)
	stock.Unlock() // BUG: before the commit // want `^stock:\*.*\(early-unlock\)$`
	tx.MustExec("UPDATE wallets SET n = n - 1 WHERE id = ?", user)
	return tx.Commit()
}
