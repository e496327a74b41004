package runtime

import (
	"context"
	"errors"
	"fmt"

	"github.com/lockvet/lockvet/internal/store"
)

// Errors are wrapped with the keys concerned; test for them with [errors.Is].
var (
	// ErrTaken means that a try found a key held, or kept for an earlier waiter.
	ErrTaken = store.ErrTaken
	// ErrTimeout means that the wait's bound or the context's deadline passed.
	ErrTimeout = store.ErrTimeout
	// ErrLost means that a lease expired or was taken away, so another may hold its keys.
	ErrLost = store.ErrLost
	// ErrUnavailable means that the store could not be reached, or refused the command.
	ErrUnavailable = store.ErrUnavailable
	// ErrNotReplicated means that too few replicas acknowledged a grant, which was undone.
	ErrNotReplicated = store.ErrNotReplicated
	// ErrClosed means that the client has been closed.
	ErrClosed = store.ErrClosed
	// ErrInvalid means that an argument or option makes no sense. Nothing was touched.
	ErrInvalid = store.ErrInvalid

	// ErrReleased is the cause of a released lease's context, and the result of a second Release.
	ErrReleased = errors.New("lockvet: lease already released")
	// ErrTooManyKeys means that the caller would hold more keys than the limit.
	ErrTooManyKeys = errors.New("lockvet: too many keys")
	// ErrOrder means that a nested acquire went against the class order.
	ErrOrder = errors.New("lockvet: keys out of class order")
	// ErrUpgrade means that the holder of a read lock asked to write the same key.
	ErrUpgrade = errors.New("lockvet: cannot upgrade a read lock")
)

// acquireError names the keys in err. If ctx ended the attempt, the result matches
// the context's error as well as its cause, and a deadline counts as a timeout.
func acquireError(ctx context.Context, err error, keys []store.Key) error {
	if ended := ctx.Err(); ended != nil && errors.Is(err, context.Cause(ctx)) {
		if !errors.Is(err, ended) {
			err = fmt.Errorf("%w: %w", ended, err)
		}
		if errors.Is(ended, context.DeadlineExceeded) {
			err = fmt.Errorf("%w: %w", ErrTimeout, err)
		}
	}
	return withKeys(err, keys)
}

func withKeys(err error, keys []store.Key) error {
	return fmt.Errorf("%w: keys %q", err, keyNames(keys))
}

func keyNames(keys []store.Key) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	return names
}
