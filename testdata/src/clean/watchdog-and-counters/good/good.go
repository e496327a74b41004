// Package good shows goroutines under a lock that renew it by script, count, or watch its session.
package good

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"go.etcd.io/etcd/client/v3/concurrency"
)

var (
	renew = redis.NewScript(`if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("pexpire", KEYS[1], ARGV[2]) end return 0`)
	drop  = redis.NewScript(`if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) end return 0`)
)

type Runner struct {
	rdb  *redis.Client
	runs atomic.Int64
	log  *slog.Logger
}

func (r *Runner) keepAlive(ctx context.Context, key, token string) {
	t := time.NewTicker(10 * time.Second)
	defer t.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-t.C:
			renew.Run(ctx, r.rdb, []string{key}, token, 30000)
		}
	}
}

func (r *Runner) Run(ctx context.Context, id string) error {
	key, token := "run:"+id, strconv.Itoa(rand.Int())
	if !r.rdb.SetNX(ctx, key, token, 30*time.Second).Val() {
		return errors.New("busy")
	}
	defer drop.Run(ctx, r.rdb, []string{key}, token)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go r.keepAlive(ctx, key, token)
	go r.runs.Add(1)
	go r.log.Info("running", "id", id)
	return r.rdb.HSet(ctx, "runs", id, 1).Err()
}

func Lead(ctx context.Context, s *concurrency.Session, id string, work func(context.Context) error) error {
	m := concurrency.NewMutex(s, "/lead/"+id)
	if err := m.Lock(ctx); err != nil {
		return err
	}
	defer m.Unlock(context.Background())
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-s.Done():
			cancel()
		case <-ctx.Done():
		}
	}()
	return work(ctx)
}
