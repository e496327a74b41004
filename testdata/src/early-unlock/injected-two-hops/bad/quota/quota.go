// Package quota knows its lock and its transactions only as interfaces.
package quota

import (
	"context"
	"database/sql"
)

type Service struct {
	Locks interface {
		Acquire(ctx context.Context, key string) (func(), error)
	}
	Store interface {
		Atomically(ctx context.Context, fn func(*sql.Tx) error) error
	}
}

func (s *Service) Spend(ctx context.Context, team string) error {
	return s.Store.Atomically(ctx, func(tx *sql.Tx) error {
		release, err := s.Locks.Acquire(ctx, "quota:"+team)
		if err != nil {
			return err
		}
		defer release() // BUG: Atomically commits after this runs // wired `^quota:\*.*\(early-unlock\)$`
		_, err = tx.ExecContext(ctx, "UPDATE quotas SET used = used + 1 WHERE team = $1", team)
		return err
	})
}
