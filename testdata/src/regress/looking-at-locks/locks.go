// Package locks shows that reading Redis is neither a pause nor guarded work.
package locks

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

type Shop struct {
	rdb *redis.Client
	db  *sql.DB
}

func (s *Shop) Fill(ctx context.Context, id string) (string, error) {
	for i := 0; i < 50; i++ {
		v, err := s.rdb.Get(ctx, "c:"+id).Result()
		if err == nil {
			return v, nil
		}
		ok, err := s.rdb.SetNX(ctx, "fill:"+id, 1, time.Second).Result()
		if err != nil {
			return "", err
		}
		if ok {
			defer s.rdb.Del(ctx, "fill:"+id) // want `\(unsafe-release\)$`
			s.rdb.Set(ctx, "c:"+id, "x", 0)
			return "x", nil
		}
		time.Sleep(20 * time.Millisecond) // want `\(spin\)$`
	}
	return "", errors.New("timeout")
}

var release = redis.NewScript(`if redis.call("get",KEYS[1])==ARGV[1] then return redis.call("del",KEYS[1]) end`)

func (s *Shop) Renewing(ctx context.Context, id, tok string) error {
	key := "order:" + id
	ok, err := s.rdb.SetNX(ctx, key, tok, time.Minute).Result()
	if err != nil || !ok {
		return errors.New("busy")
	}
	wctx, stop := context.WithCancel(ctx)
	defer release.Run(ctx, s.rdb, []string{key}, tok)
	defer stop()
	go func() {
		t := time.NewTicker(time.Second)
		for {
			select {
			case <-wctx.Done():
				return
			case <-t.C:
				if v, _ := s.rdb.Get(wctx, key).Result(); v != tok {
					return
				}
				s.rdb.Expire(wctx, key, time.Minute)
			}
		}
	}()
	_, err = s.db.Exec("update o set a=1 where id=$1", id)
	return err
}
