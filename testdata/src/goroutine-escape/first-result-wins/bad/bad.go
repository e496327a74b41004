// Package bad shows several goroutines of which only the first is waited for.
package bad

import (
	"context"

	"github.com/redis/go-redis/v9"
	"go.etcd.io/etcd/client/v3/concurrency"
)

func Replicate(ctx context.Context, s *concurrency.Session, replicas []*redis.Client, doc, body string) error {
	m := concurrency.NewMutex(s, "/doc/"+doc)
	if err := m.Lock(ctx); err != nil {
		return err
	}
	defer m.Unlock(ctx)
	results := make(chan error, len(replicas))
	for _, r := range replicas {
		go func() { results <- r.Set(ctx, doc, body, 0).Err() }() // BUG: the others still write // want `^goroutine started under /doc/\*.*\(goroutine-escape\)$`
	}
	return <-results
}
