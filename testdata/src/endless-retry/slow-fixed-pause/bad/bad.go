// Package bad shows a lock retried every five seconds with no way out.
package bad

import (
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
)

type Digest interface {
	Send(ctx context.Context, list string) error
}

type Mailer struct {
	rs     *redsync.Redsync
	digest Digest
}

func (m *Mailer) SendDigest(ctx context.Context, list string) error {
	mu := m.rs.NewMutex("digest:" + list)
	for mu.TryLock() != nil { // BUG: no cap, deadline or cancellation
		time.Sleep(5 * time.Second) // want `^digest:\* is retried with no cap.*\(endless-retry\)$`
	}
	defer mu.Unlock()
	return m.digest.Send(ctx, list)
}
