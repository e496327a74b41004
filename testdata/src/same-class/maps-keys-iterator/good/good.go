// Package good shows keys locked in the order of slices.Sorted.
package good

import (
	"context"
	"maps"
	"slices"

	"go.etcd.io/etcd/client/v3/concurrency"
)

func Apply(ctx context.Context, s *concurrency.Session, deltas map[string]int, fn func() error) error {
	for _, id := range slices.Sorted(maps.Keys(deltas)) {
		m := concurrency.NewMutex(s, "/balance/"+id)
		if err := m.Lock(ctx); err != nil {
			return err
		}
		defer m.Unlock(ctx)
	}
	return fn()
}
