// Package good shows go-zero's Acquire with both results read.
package good

import (
	"context"
	"database/sql"

	"github.com/zeromicro/go-zero/core/stores/redis"
)

func Close(ctx context.Context, store *redis.Redis, db *sql.DB, id string) error {
	lock := redis.NewRedisLock(store, "order:"+id)
	lock.SetExpire(10)
	if ok, err := lock.AcquireCtx(ctx); err != nil || !ok {
		return err
	}
	defer lock.ReleaseCtx(ctx)
	_, err := db.Exec("UPDATE orders SET closed = true WHERE id = ?", id)
	return err
}
