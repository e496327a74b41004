// This program shows a service method that calls its sibling, both locking one id through an injected
// interface.
package main

import (
	"context"
	"log"
	"os"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/relock/distributed-wrapper-reentered/bad/plans"
)

func main() {
	log.Print(plans.Service{Locks: locks{redsync.New()}}.Upgrade(context.Background(), len(os.Args)))
}

type locks struct{ rs *redsync.Redsync }

func (l locks) With(ctx context.Context, key string, fn func(context.Context) error) error {
	m := l.rs.NewMutex("app:" + key)
	if err := m.LockContext(ctx); err != nil {
		return err
	}
	defer m.Unlock()
	return fn(ctx)
}
