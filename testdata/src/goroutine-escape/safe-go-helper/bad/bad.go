// Package bad shows a write started through a helper that recovers panics.
package bad

import (
	"context"
	"log"
	"time"

	"github.com/bsm/redislock"
	"gorm.io/gorm"
)

func Go(fn func()) {
	go func() {
		defer func() {
			if r := recover(); r != nil {
				log.Print(r)
			}
		}()
		fn()
	}()
}

func Grant(ctx context.Context, c *redislock.Client, db *gorm.DB, user string) error {
	l, err := c.Obtain(ctx, "points:"+user, time.Minute, nil)
	if err != nil {
		return err
	}
	defer l.Release(ctx)
	var n int
	db.Raw("SELECT n FROM points WHERE id = ?", user).Scan(&n)
	Go(func() { db.Table("points").Where("id = ?", user).Update("n", n+1) }) // BUG: outlives the lock // want `^goroutine started under points:\*.*\(goroutine-escape\)$`
	return nil
}
