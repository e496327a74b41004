// Package bad shows one lock for each element of a fixed array.
package bad

import (
	"context"
	"fmt"

	"go.etcd.io/etcd/client/v3/concurrency"
)

const shards = 8

func Compact(ctx context.Context, s *concurrency.Session, fn func() error) error {
	var held [shards]*concurrency.Mutex
	for i := range held {
		held[i] = concurrency.NewMutex(s, fmt.Sprintf("/segments/%d", i))
		if err := held[i].Lock(ctx); err != nil { // BUG: eight keys // want `^more than 5 keys are held at once.*\(too-many-keys\)$`
			return err
		}
		defer held[i].Unlock(ctx)
	}
	return fn()
}
