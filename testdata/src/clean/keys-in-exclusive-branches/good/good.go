// Package good shows many appends of which at most five run, and batches cut to five.
package good

import (
	"context"
	"slices"
	"strconv"

	lockrt "github.com/lockvet/lockvet/runtime"
)

func Order(ctx context.Context, locks *lockrt.Client, kind int, id string, fn func(context.Context) error) error {
	keys := []string{"order:" + id, "user:" + id, "stock:" + id}
	switch kind {
	case 0:
		keys = append(keys, "wallet:"+id, "coupon:"+id)
	case 1:
		keys = append(keys, "points:"+id, "campaign:"+id)
	default:
		keys = append(keys, "payment:"+id)
	}
	return locks.Do(ctx, keys, fn)
}

func Sweep(ctx context.Context, locks *lockrt.Client, fn func(context.Context) error) error {
	all := []string{"q:a", "q:b", "q:c", "q:d", "q:e", "q:f", "q:g"}
	for batch := range slices.Chunk(all, 5) {
		if err := locks.Do(ctx, batch, fn); err != nil {
			return err
		}
	}
	if err := locks.Do(ctx, all[:4], fn); err != nil {
		return err
	}
	for _, key := range all {
		if err := locks.Do(ctx, []string{key}, fn); err != nil {
			return err
		}
	}
	return nil
}

func Flush(ctx context.Context, locks *lockrt.Client, fn func(context.Context) error) error {
	var keys []string
	for i := range 20 {
		keys = append(keys, "page:"+strconv.Itoa(i))
		if len(keys) == 4 {
			if err := locks.Do(ctx, keys, fn); err != nil {
				return err
			}
			keys = keys[:0]
		}
	}
	return nil
}
