// Package good shows a real time to live passed to a lock wrapper in another package.
package good

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/fixtures/no-expiry/zero-through-wrapper/good/rlock"
)

const backupTTL = 2 * time.Hour

type Dumper interface {
	Dump(ctx context.Context, database string) error
}

type Backups struct {
	rdb    *redis.Client
	dumper Dumper
}

func (b *Backups) Run(ctx context.Context, database string) error {
	unlock, err := rlock.Take(ctx, b.rdb, "backup:"+database, backupTTL)
	if err != nil {
		return err
	}
	defer unlock()
	return b.dumper.Dump(ctx, database)
}
