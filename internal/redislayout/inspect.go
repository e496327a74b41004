package redislayout

import (
	"context"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// A Lock is what Redis holds for one key.
type Lock struct {
	Holders []string      // tokens: one writer's, or each live reader's; none if free or foreign
	Shared  bool          // the holders are readers
	Foreign bool          // the key exists, but the runtime did not write it
	Left    time.Duration // until the key expires; zero if it is free, negative if it never will
	Waiters []Waiter      // first to last, with any whose client has died and not yet been skipped
}

// IsHeld reports whether value, read from a string key, is a lock of the runtime.
func IsHeld(value string) bool {
	_, writer := ClientOf(value)
	return writer || value == Readers
}

// QueueOf returns the lock whose queue is the Redis key helper, if it is a queue.
// A lock that is kept for a waiter has a queue and no key.
func QueueOf(helper string) (key string, ok bool) {
	rest, ours := strings.CutPrefix(helper, Namespace)
	if !ours {
		return "", false
	}
	if strings.HasPrefix(rest, "{") {
		_, rest, _ = strings.Cut(rest, "}:")
	}
	return strings.CutPrefix(rest, "q:")
}

// Inspect reads the locks stored at keys, in one round trip but not atomically.
// For a Cluster, rdb must be the Cluster client and not one of its nodes.
func Inspect(ctx context.Context, rdb redis.UniversalClient, keys ...string) ([]Lock, error) {
	_, clustered := rdb.(*redis.ClusterClient)
	pipe := rdb.Pipeline()
	readings := make([]reading, len(keys))
	for i, key := range keys {
		helpers := NodeHelpers
		if clustered {
			helpers = SlotHelpers(Slot(key))
		}
		readings[i] = reading{
			values:  pipe.MGet(ctx, key), // unlike GET, it accepts a key of any type
			left:    pipe.PTTL(ctx, key),
			readers: pipe.ZRangeWithScores(ctx, helpers.Readers(key), 0, -1),
			queue:   pipe.ZRange(ctx, helpers.Queue(key), 0, -1),
		}
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	locks := make([]Lock, len(keys))
	for i, r := range readings {
		locks[i] = r.lock()
	}
	return locks, nil
}

// A reading is the commands that read one lock.
type reading struct {
	values  *redis.SliceCmd
	left    *redis.DurationCmd
	readers *redis.ZSliceCmd
	queue   *redis.StringSliceCmd
}

func (r reading) lock() (lock Lock) {
	const absent = -2
	if r.left.Val() != absent {
		lock.Left = r.left.Val()
	}
	switch value, _ := r.values.Val()[0].(string); {
	case value == Readers:
		lock.Shared, lock.Holders = true, liveReaders(r.readers.Val(), lock.Left)
	case IsHeld(value):
		lock.Holders = []string{value}
	default:
		lock.Foreign = r.left.Val() != absent
	}
	for _, entry := range r.queue.Val() {
		if waiter, ok := ParseWaiter(entry); ok {
			lock.Waiters = append(lock.Waiters, waiter)
		}
	}
	return lock
}

// liveReaders needs no clock: the lock expires with its last reader, which is left from now.
func liveReaders(readers []redis.Z, left time.Duration) (tokens []string) {
	for _, reader := range readers {
		token, _ := reader.Member.(string)
		if readers[len(readers)-1].Score-reader.Score <= float64(left.Milliseconds()) {
			tokens = append(tokens, token)
		}
	}
	return tokens
}
