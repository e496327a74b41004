// Package good shows consumers that pop a job, try its lock and put it back when busy.
package good

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"
)

type Job struct{ ID string }

func Popped(ctx context.Context, rdb *redis.Client, c *redislock.Client, run func(Job)) {
	for ctx.Err() == nil {
		raw, err := rdb.LPop(ctx, "jobs").Bytes()
		if err != nil {
			time.Sleep(100 * time.Millisecond)
			continue
		}
		var job Job
		if json.Unmarshal(raw, &job) != nil {
			continue
		}
		l, err := c.Obtain(ctx, "job:"+job.ID, time.Minute, nil)
		if err != nil {
			rdb.RPush(ctx, "jobs", raw)
			continue
		}
		run(job)
		l.Release(ctx)
	}
}

func Decoded(dec *json.Decoder, rs *redsync.Redsync) *redsync.Mutex {
	var job Job
	for dec.Decode(&job) == nil {
		if m := rs.NewMutex("job:" + job.ID); m.TryLock() == nil {
			return m
		}
	}
	return nil
}

type Node struct {
	mu   sync.Mutex
	next *Node
}

func FirstFree(n *Node) *Node {
	for n != nil && !n.mu.TryLock() {
		n = n.next
	}
	return n
}

type Gate struct {
	mu      sync.Mutex
	dropped atomic.Int64
}

func (g *Gate) Offer(fn func()) {
	if !g.mu.TryLock() {
		g.dropped.Add(1)
		return
	}
	defer g.mu.Unlock()
	fn()
}

func Each(g *Gate, events []string) {
	for _, e := range events {
		g.Offer(func() { log.Print(e) })
	}
}

func Read(g *Gate, r io.Reader) error {
	buf := make([]byte, 512)
	for {
		n, err := r.Read(buf)
		if err != nil {
			return err
		}
		g.Offer(func() { log.Print(n) })
	}
}
