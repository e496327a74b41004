// Package longjob shows a claim that a goroutine releases after more work than its budget covers.
package longjob

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

type Claim struct {
	rdb        *redis.Client
	key, token string
}

func (c *Claim) Release(ctx context.Context) {
	c.rdb.Eval(ctx, `if redis.call("get", KEYS[1]) == ARGV[1] then return redis.call("del", KEYS[1]) end`, []string{c.key}, c.token)
}

type Mover struct {
	rdb   *redis.Client
	mu    sync.Mutex
	moved map[string]int
}

func (m *Mover) Start(ctx context.Context, shelf, token string, rows []string) error {
	claim := &Claim{m.rdb, "lock:move:" + shelf, token}
	won, err := m.rdb.SetNX(ctx, claim.key, token, time.Hour).Result()
	if err != nil || !won {
		return errors.Join(err, errors.New("not started"))
	}
	if len(rows) == 0 {
		claim.Release(ctx)
		return nil
	}
	go m.run(claim, rows)
	return nil
}

func (m *Mover) run(claim *Claim, rows []string) {
	defer claim.Release(context.Background())
	for _, row := range rows {
		if m.moveShelf(row) != nil {
			return
		}
		if m.moveShelf(row+"/old") != nil {
			return
		}
	}
}

func (m *Mover) moveShelf(row string) error {
	for _, side := range []string{"a", "b", "c", "d"} {
		for _, level := range []string{"1", "2", "3", "4"} {
			for _, slot := range []string{"w", "x", "y", "z"} {
				if err := m.move(row + side + level + slot); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (m *Mover) move(item string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.moved[item]++; m.moved[item] > 1 {
		return errors.New("moved twice")
	}
	return m.rdb.Set(context.Background(), "item:"+item, 1, 0).Err()
}
