// Package bad shows a zero time to live passed to a lock wrapper in another package.
package bad

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/fixtures/no-expiry/zero-through-wrapper/bad/rlock"
)

const backupTTL time.Duration = 0

type Dumper interface {
	Dump(ctx context.Context, database string) error
}

type Backups struct {
	rdb    *redis.Client
	dumper Dumper
}

func (b *Backups) Run(ctx context.Context, database string) error {
	unlock, err := rlock.Take(ctx, b.rdb, "backup:"+database, backupTTL) // BUG: zero means no expiry // want `^backup:\* is locked with no time to live.*\(no-expiry\)$`
	if err != nil {
		return err
	}
	defer unlock()
	return b.dumper.Dump(ctx, database)
}
