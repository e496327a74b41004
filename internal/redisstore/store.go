// Package redisstore keeps locks in Redis.
package redisstore

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/store"
)

type simple struct{ rdb redis.UniversalClient }

// New returns a store that polls one node for write locks.
func New(rdb redis.UniversalClient, _ int) (store.Store, error) {
	if rdb == nil {
		return nil, store.Invalidf("nil Redis client")
	}
	return simple{rdb}, nil
}

func (simple) Close() error { return nil }

func (s simple) Acquire(ctx context.Context, req store.Request) (store.Hold, error) {
	ctx, cancel := req.Context(ctx)
	defer cancel()
	h := &simpleHold{simple: s, token: rand.Text(), lease: req.Lease}
	for _, key := range req.Keys {
		h.keys = append(h.keys, key.Name)
	}
	for {
		var err error
		h.expiry = time.Now().Add(req.Lease)
		h.fence, err = h.eval(`if redis.call('EXISTS', unpack(KEYS)) > 0 then return 0 end
for _, k in ipairs(KEYS) do redis.call('SET', k, ARGV[1], 'PX', ARGV[2]) end
local t = redis.call('TIME') return t[1] * 1000000 + t[2]`)
		switch {
		case err != nil:
			return nil, err
		case h.fence > 0:
			return h, nil
		case req.Try:
			return nil, store.ErrTaken
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

type simpleHold struct {
	simple
	keys   []string
	token  string
	lease  time.Duration
	fence  int64
	expiry time.Time
}

func (h *simpleHold) eval(script string) (int64, error) {
	n, err := h.rdb.Eval(context.Background(), script, h.keys, h.token, h.lease.Milliseconds()).Int64()
	if err != nil {
		return 0, store.Unavailable(err)
	}
	return n, nil
}

func (h *simpleHold) each(call string) error {
	n, err := h.eval(`local lost = 0 for _, k in ipairs(KEYS) do if redis.call('GET', k) == ARGV[1] then ` + call + ` else lost = 1 end end return lost`)
	if n > 0 {
		return store.ErrLost
	}
	return err
}

func (h *simpleHold) Fence(int) int64   { return h.fence }
func (h *simpleHold) Expiry() time.Time { return h.expiry }
func (h *simpleHold) Release() error    { return h.each(`redis.call('DEL', k)`) }
func (h *simpleHold) Renew() (time.Time, error) {
	expiry := time.Now().Add(h.lease)
	return expiry, h.each(`redis.call('PEXPIRE', k, ARGV[2])`)
}
