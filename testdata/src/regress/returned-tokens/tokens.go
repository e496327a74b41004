// Package tokens shows a wrapper that returns an empty token when it did not get the lock.
package tokens

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
	"gorm.io/gorm"
)

type Data struct {
	rdb *redis.Client
	db  *gorm.DB
}

func (d *Data) TokenLock(ctx context.Context, k string) string {
	tok := strconv.FormatInt(time.Now().UnixNano(), 10)
	if !d.rdb.SetNX(ctx, "lock:"+k, tok, time.Minute).Val() {
		return ""
	}
	return tok
}

func (d *Data) Unlock(ctx context.Context, k, tok string) {
	if tok == "" {
		return
	}
	d.rdb.Eval(ctx, `if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('del',KEYS[1]) end`, []string{"lock:" + k}, tok)
}

func (d *Data) UseToken(ctx context.Context, k string) {
	tok := d.TokenLock(ctx, k)
	if tok == "" {
		return
	}
	defer d.Unlock(ctx, k, tok)
	d.db.Create(1)
}

func (d *Data) UseTokenLength(ctx context.Context, k string) {
	tok := d.TokenLock(ctx, k)
	if len(tok) == 0 {
		return
	}
	d.db.Create(1)
	d.Unlock(ctx, k, tok)
}

func (d *Data) Unchecked(ctx context.Context, k string) {
	tok := d.TokenLock(ctx, k) // want `\(unchecked-lock\)$`
	d.db.Create(1)
	d.Unlock(ctx, k, tok)
}
