package runtime

import "context"

// Context returns a context that ends when the lease does; [context.Cause] then matches
// [ErrLost] or [ErrReleased]. It has the values of the acquire's context, but not its
// cancellation or deadline.
//
// It also carries ownership: an acquire that is given it re-enters the lease's keys,
// so goroutines that share it do not exclude each other.
func (l *Lease) Context() context.Context {
	l.keeper.mu.Lock()
	defer l.keeper.unlock()
	if l.ctx == nil {
		ctx, cancel := context.WithCancelCause(context.WithoutCancel(l.values))
		l.ctx = l.ownLocked(ctx, cancel)
	}
	return l.ctx
}

// bind returns a context that carries the lease, and ends with it or with parent.
func (l *Lease) bind(parent context.Context) context.Context {
	// Deriving may call parent.Err, which takes the mutex if parent is a lease's.
	ctx, cancel := context.WithCancelCause(parent)
	l.keeper.mu.Lock()
	defer l.keeper.unlock()
	return l.ownLocked(ctx, cancel)
}

func (l *Lease) ownLocked(ctx context.Context, cancel context.CancelCauseFunc) context.Context {
	if err := l.errLocked(); err != nil {
		cancel(err)
	} else {
		l.cancels = append(l.cancels, cancel)
	}
	return &leaseContext{ctx, l}
}

// FromContext returns the innermost lease that ctx comes from, or nil.
// The lease may have ended.
func FromContext(ctx context.Context) *Lease {
	lease, _ := ctx.Value(leaseKey{}).(*Lease)
	return lease
}

type leaseKey struct{}

type leaseContext struct {
	context.Context
	lease *Lease
}

func (c *leaseContext) Value(key any) any {
	if key == (leaseKey{}) {
		return c.lease
	}
	return c.Context.Value(key)
}

// Err never calls a lease live past its deadline, however late the timer is.
func (c *leaseContext) Err() error {
	if err := c.Context.Err(); err != nil || c.lease.err() == nil {
		return err
	}
	return c.Context.Err()
}
