package store

import (
	"errors"
	"fmt"
)

// The errors of a store, which package runtime exports and documents.
var (
	ErrTaken         = errors.New("lockvet: lock is taken")
	ErrTimeout       = errors.New("lockvet: timed out waiting for lock")
	ErrLost          = errors.New("lockvet: lease lost")
	ErrUnavailable   = errors.New("lockvet: lock store unavailable")
	ErrNotReplicated = errors.New("lockvet: too few replicas acknowledged")
	ErrClosed        = errors.New("lockvet: client is closed")
	ErrInvalid       = errors.New("lockvet: invalid argument")
)

// Unavailable marks cause as a failure to reach or use the store.
func Unavailable(cause error) error {
	return fmt.Errorf("%w: %w", ErrUnavailable, cause)
}

// Invalidf describes a caller's mistake.
func Invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}
