// Package bad shows a repository behind an interface that takes a hand-made lock inside the
// service's transaction.
package bad

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
	"gorm.io/gorm"
)

var releaseScript = redis.NewScript(`
if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end
return 0`)

type StockRepo interface {
	Deduct(ctx context.Context, tx *gorm.DB, item string) error
}

type stockRepo struct{ rdb *redis.Client }

func (r *stockRepo) Deduct(ctx context.Context, tx *gorm.DB, item string) error {
	key, token := "stock:"+item, rand.Text()
	ok, err := r.rdb.SetNX(ctx, key, token, 5*time.Second).Result()
	if err != nil {
		return err
	}
	if !ok {
		return errors.New("item is busy")
	}
	defer releaseScript.Run(ctx, r.rdb, []string{key}, token)
	return tx.WithContext(ctx).Exec("UPDATE items SET on_hand = on_hand - 1 WHERE id = ?", item).Error
}

type Orders struct {
	db    *gorm.DB
	stock StockRepo
}

func NewOrders(db *gorm.DB, rdb *redis.Client) *Orders {
	return &Orders{db: db, stock: &stockRepo{rdb: rdb}}
}

func (o *Orders) Create(ctx context.Context, item string) error {
	tx := o.db.WithContext(ctx).Begin()
	if tx.Error != nil {
		return tx.Error
	}
	defer tx.Rollback()
	if err := o.stock.Deduct(ctx, tx, item); err != nil { // BUG: Deduct unlocks before the commit below // want `^stock:\*.*\(early-unlock\)$`
		return err
	}
	return tx.Commit().Error
}
