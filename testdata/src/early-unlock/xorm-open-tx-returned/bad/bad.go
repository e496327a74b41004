// Package bad shows a function that locks, writes and unlocks, then returns the open transaction
// for its caller to commit.
package bad

import (
	"context"

	"github.com/redis/rueidis/rueidislock"
	"xorm.io/xorm"
)

type Accounts struct {
	engine *xorm.Engine
	locker rueidislock.Locker
}

func (a *Accounts) stage(ctx context.Context, id string, cents int64) (*xorm.Session, error) {
	_, release, err := a.locker.WithContext(ctx, "funds:"+id)
	if err != nil {
		return nil, err
	}
	defer release() // BUG: the caller commits after this runs // want `^funds:\*.*\(early-unlock\)$`
	tx := a.engine.NewSession().Context(ctx)
	if err := tx.Begin(); err != nil {
		tx.Close()
		return nil, err
	}
	if _, err := tx.Exec("UPDATE accounts SET cents = cents - ? WHERE id = ?", cents, id); err != nil {
		tx.Rollback()
		tx.Close()
		return nil, err
	}
	return tx, nil
}

func (a *Accounts) Withdraw(ctx context.Context, id string, cents int64) error {
	tx, err := a.stage(ctx, id, cents)
	if err != nil {
		return err
	}
	defer tx.Close()
	return tx.Commit()
}
