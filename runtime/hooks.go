package runtime

import (
	"context"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// An observer hears of every acquire that has passed the checks on its keys.
// No hook is called with a mutex held.
type observer interface {
	// acquiring may refuse the attempt with an error, and may return a nil watcher.
	// The keys are in order, have no prefix, and must not be changed.
	acquiring(ctx context.Context, keys []store.Key, try bool) (watcher, error)
}

// A watcher follows one attempt: failed, or else acquired and the life of the lease.
// Its methods may be called from several goroutines at once.
type watcher interface {
	failed(err error, wait time.Duration)
	acquired(lease *Lease, wait time.Duration)
	// renewed reports each attempt at renewal; err is nil if it worked.
	renewed(err error)
	// lost is called at most once. A lost lease is still released, if its user does so.
	lost(cause error)
	// released is called once, when Release takes effect, with what the release came to.
	released(hold time.Duration, err error)
}
