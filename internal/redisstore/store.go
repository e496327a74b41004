// Package redisstore keeps locks in Redis: in one node, under Sentinel, in a Cluster, or
// by majority in several independent nodes.
//
// Every change is an op on a claim. A lane gathers the ops for one node into batches,
// and one Lua script runs each batch. A request that finds its keys taken is queued in
// Redis, and hears of its turn on its client's channel.
package redisstore

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/redislayout"
	"github.com/lockvet/lockvet/internal/store"
)

// A Store keeps locks in one Redis, which may have replicas or be a Cluster.
type Store struct {
	server *server
	mail   *mailroom
}

// New returns a store whose grants the given number of replicas must acknowledge,
// or if that is negative, as many as it has ever seen.
func New(rdb redis.UniversalClient, replicas int) (*Store, error) {
	mail := newMailroom()
	s, err := newServer(rdb, mail, replicas)
	if err != nil {
		return nil, err
	}
	return &Store{s, mail}, nil
}

// Acquire implements [store.Store].
func (s *Store) Acquire(ctx context.Context, req store.Request) (store.Hold, error) {
	req.Keys = storedKeys(req.Keys)
	a := attempt{Store: s, ctx: ctx, req: req, waiter: newWaiter(), hold: &hold{server: s.server}}
	defer a.waiter.free()
	a.hold.claims = a.hold.oneClaim[:0]
	if err := a.run(); err != nil {
		return nil, err
	}
	return a.hold, nil
}

// Close implements [store.Store].
func (s *Store) Close() error {
	s.server.close(time.Now().Add(store.CallTimeout))
	return nil
}

func storedKeys(keys []store.Key) []store.Key {
	for i, key := range keys {
		if stored := redislayout.StoredName(key.Name); len(stored) != len(key.Name) {
			keys = slices.Clone(keys)
			keys[i].Name = stored
		}
	}
	return keys
}

// firstKind returns the kind of a request's first op.
func firstKind(keys []store.Key) kind {
	if slices.ContainsFunc(keys, func(key store.Key) bool { return key.Read }) {
		return acquire
	}
	return grab
}
