// Package bad shows a lock taken outside BeginFunc and released inside it.
package bad

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/rueidis/rueidislock"
)

func Rename(ctx context.Context, l rueidislock.Locker, pool *pgxpool.Pool, id, name string) error {
	ctx, unlock, err := l.WithContext(ctx, "team:"+id)
	if err != nil {
		return err
	}
	defer unlock()
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		defer unlock() // BUG: runs before BeginFunc commits // want `^team:\*.*\(early-unlock\)$`
		_, err := tx.Exec(ctx, "UPDATE teams SET name = $2 WHERE id = $1", id, name)
		return err
	})
}
