package runtime

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

var errNoClient = store.Invalidf("nil client, or one not made by New")

func (c *Client) acquire(ctx context.Context, set KeySet, try bool) (*Lease, error) {
	switch {
	case c == nil || c.keeper == nil:
		return nil, errNoClient
	case c.invalid != nil:
		return nil, c.invalid
	case ctx == nil:
		return nil, store.Invalidf("nil context")
	}
	keys, err := c.settings.sorted(set)
	if err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, acquireError(ctx, context.Cause(ctx), keys)
	}

	lease := &Lease{keeper: c.keeper, values: ctx, outer: FromContext(ctx), keys: keys}
	lease.grants = lease.firstGrant[:0]
	missing, nesting, err := c.enter(lease)
	if err != nil {
		return nil, err
	}

	began := time.Now()
	relay, err := c.settings.watch(ctx, keys, try)
	if err != nil {
		c.keeper.acquires.Done()
		return nil, lease.giveUp(err)
	}
	var hold store.Hold
	if len(missing) > 0 {
		hold, err = c.keeper.store.Acquire(ctx, c.request(ctx, missing, nesting, try, began))
	}
	c.keeper.acquires.Done()
	if err == nil {
		err = c.keeper.start(lease, relay, hold, missing, &c.settings)
	}
	if err != nil {
		lease, err = nil, lease.giveUp(acquireError(ctx, err, keys))
	}
	if relay != nil {
		relay.waited(time.Since(began), err)
	}
	return lease, err
}

// enter counts an acquire as under way, and gives lease a share in the keys that its
// context already owns. It returns those that must come from the store.
func (c *Client) enter(lease *Lease) (missing []store.Key, nesting store.Nesting, err error) {
	k := c.keeper
	k.mu.Lock()
	defer k.unlock()
	if k.closed {
		return nil, 0, ErrClosed
	}
	owned := lease.ownedLocked()
	if len(owned) == 0 {
		k.acquires.Add(1)
		return lease.keys, store.Outermost, nil
	}

	var held []store.Key
	for _, g := range owned {
		held = append(held, g.keys...)
	}
	for _, key := range lease.keys {
		switch i := indexOf(held, key.Name); {
		case i < 0:
			missing = append(missing, key)
		case held[i].Read && !key.Read:
			return nil, 0, fmt.Errorf("%w: %q is held for reading; release it first, or lock it for writing from the start", ErrUpgrade, key.Name)
		}
	}
	if nesting, err = c.settings.nesting(held, missing); err != nil {
		return nil, 0, err
	}
	for _, g := range owned {
		if slices.ContainsFunc(g.keys, func(key store.Key) bool { return indexOf(lease.keys, key.Name) >= 0 }) {
			g.shareLocked(lease)
		}
	}
	k.acquires.Add(1)
	return missing, nesting, nil
}

// ownedLocked returns the grants of the live leases, of the same client, that l is nested in.
func (l *Lease) ownedLocked() (owned []*grant) {
	for outer := l.outer; outer != nil; outer = outer.outer {
		if outer.keeper != l.keeper || outer.errLocked() != nil {
			continue
		}
		for _, g := range outer.grants {
			if !slices.Contains(owned, g) {
				owned = append(owned, g)
			}
		}
	}
	return owned
}

func (c *Client) request(ctx context.Context, keys []store.Key, nesting store.Nesting, try bool, now time.Time) store.Request {
	s := &c.settings
	req := store.Request{Keys: keys, Lease: s.lease, Fixed: s.fixed, Try: try, Nesting: nesting, Closing: c.keeper.closing}
	if s.prefix != "" {
		req.Keys = slices.Clone(keys)
		for i := range req.Keys {
			req.Keys[i].Name = s.prefix + keys[i].Name
		}
	}
	if s.maxWait > 0 {
		req.Deadline = now.Add(s.maxWait)
	} else if _, bounded := ctx.Deadline(); !bounded {
		req.Deadline = now.Add(defaultMaxWait)
	}
	return req
}

// giveUp undoes an acquire that failed with err, and returns err.
func (l *Lease) giveUp(err error) error {
	l.keeper.mu.Lock()
	// The acquire's error is the one to report, and a key that cannot be freed expires.
	_ = l.finishAndUnlock()
	return err
}
