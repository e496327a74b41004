package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/redislayout"
)

// list prints the runtime's locks or, given a pattern, every string key that matches.
func list(ctx context.Context, d *deployment, pattern string, out io.Writer) error {
	keys, err := findLocks(ctx, d, pattern)
	if err != nil {
		return err
	}
	rows := []string{"KEY\tHOLDER\tLEFT\tWAITERS"}
	for page := range slices.Chunk(keys, pageSize) {
		locks, err := redislayout.Inspect(ctx, d.client, page...)
		if err != nil {
			return fmt.Errorf("reading the locks: %w", err)
		}
		for i, lock := range locks {
			if lock.Foreign || len(lock.Holders)+len(lock.Waiters) > 0 { // or else released since the scan
				rows = append(rows, fmt.Sprintf("%q\t%s\t%s\t%d", page[i], holderOf(lock), leftOf(lock), len(lock.Waiters)))
			}
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func findLocks(ctx context.Context, d *deployment, pattern string) ([]string, error) {
	if pattern != "" {
		keys, err := d.scan(ctx, pattern, "string", nil)
		return slices.DeleteFunc(keys, redislayout.IsHelper), err
	}
	const longestToken = 256
	keys, err := d.scan(ctx, "*", "string", func(pipe redis.Pipeliner, key string) func() bool {
		start := pipe.GetRange(ctx, key, 0, longestToken) // other values may be huge
		return func() bool { return redislayout.IsHeld(start.Val()) }
	})
	if err != nil {
		return nil, err
	}
	// A key that another library holds, or that is kept for a waiter, shows by its queue.
	helpers, err := d.scan(ctx, redislayout.Namespace+"*", "zset", nil)
	for _, helper := range helpers {
		if key, ok := redislayout.QueueOf(helper); ok {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), err
}

func holderOf(lock redislayout.Lock) string {
	clients := make([]string, len(lock.Holders))
	for i, token := range lock.Holders {
		client, _ := redislayout.ClientOf(token)
		clients[i] = strconv.Quote(client)
	}
	switch {
	case lock.Foreign:
		return "(not the runtime)"
	case len(clients) == 0:
		return "(none)"
	case lock.Shared:
		return "readers " + strings.Join(clients, " ")
	}
	return clients[0]
}

func leftOf(lock redislayout.Lock) string {
	if lock.Left < 0 {
		return "for ever"
	}
	return lock.Left.String()
}
