// Package bad shows keys locked in the order of maps.Keys.
package bad

import (
	"context"
	"maps"

	"go.etcd.io/etcd/client/v3/concurrency"
)

func Apply(ctx context.Context, s *concurrency.Session, deltas map[string]int, fn func() error) error {
	for id := range maps.Keys(deltas) {
		m := concurrency.NewMutex(s, "/balance/"+id)
		if err := m.Lock(ctx); err != nil { // BUG: map order // want `^/balance/\* locked while another /balance/\* is held.*\(same-class\)$`
			return err
		}
		defer m.Unlock(ctx)
	}
	return fn()
}
