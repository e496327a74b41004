// Package bad shows go-zero's Acquire with only its error read.
package bad

import (
	"context"
	"database/sql"

	"github.com/zeromicro/go-zero/core/stores/redis"
)

func Close(ctx context.Context, store *redis.Redis, db *sql.DB, id string) error {
	lock := redis.NewRedisLock(store, "order:"+id)
	lock.SetExpire(10)
	if _, err := lock.AcquireCtx(ctx); err != nil { // BUG: false means that another holds it // want `^locking order:\* can fail.*\(unchecked-lock\)$`
		return err
	}
	defer lock.ReleaseCtx(ctx)
	_, err := db.Exec("UPDATE orders SET closed = true WHERE id = ?", id)
	return err
}
