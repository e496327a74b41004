package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"
)

// pageSize is how many keys share a round trip.
const pageSize = 1000

// A probe queues a command for a key, and returns the test to apply once that has run.
type probe func(pipe redis.Pipeliner, key string) (passes func() bool)

// scan returns, sorted and once each, the keys on any primary that have a type, match
// pattern, and pass p, if that is not nil.
func (d *deployment) scan(ctx context.Context, pattern, keyType string, p probe) ([]string, error) {
	var found []string
	for _, primary := range d.primaries {
		for cursor, more := uint64(0), true; more; more = cursor != 0 {
			keys, next, err := primary.ScanType(ctx, cursor, pattern, pageSize, keyType).Result()
			if err == nil && p != nil {
				keys, err = d.sift(ctx, keys, p)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", primary.Options().Addr, err)
			}
			found, cursor = append(found, keys...), next
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

func (d *deployment) sift(ctx context.Context, keys []string, p probe) (passed []string, err error) {
	pipe := d.client.Pipeline()
	tests := make([]func() bool, len(keys))
	for i, key := range keys {
		tests[i] = p(pipe, key)
	}
	if err := readStrings(ctx, pipe); err != nil {
		return nil, err
	}
	for i, key := range keys {
		if tests[i]() {
			passed = append(passed, key)
		}
	}
	return passed, nil
}

// readStrings runs pipe. It is no error if a string key has gone, or is no longer a string.
func readStrings(ctx context.Context, pipe redis.Pipeliner) error {
	commands, _ := pipe.Exec(ctx) // each command has its own error
	for _, command := range commands {
		if err := command.Err(); err != nil && !errors.Is(err, redis.Nil) && !redis.HasErrorPrefix(err, "WRONGTYPE") {
			return err
		}
	}
	return nil
}
