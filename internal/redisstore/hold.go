package redisstore

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

var errKeyGone = fmt.Errorf("%w: Redis no longer has it", store.ErrLost)

// A hold is a granted request: one claim, or on Cluster one for each part.
type hold struct {
	server *server
	claims []*claim

	// These save most holds two allocations.
	firstClaim claim
	oneClaim   [1]*claim
}

func (h *hold) Fence(i int) int64 {
	for _, c := range h.claims {
		if i < len(c.keys) {
			return c.fence
		}
		i -= len(c.keys)
	}
	return 0
}

func (h *hold) Expiry() time.Time {
	expiry := h.claims[0].expiry
	for _, c := range h.claims[1:] {
		if c.expiry.Before(expiry) {
			expiry = c.expiry
		}
	}
	return expiry
}

func (h *hold) Renew() (time.Time, error) {
	began := time.Now()
	return began.Add(h.claims[0].lease), h.apply(renew, began)
}

func (h *hold) Release() error { return h.apply(release, time.Now()) }

// apply does k to every claim at once. A loss outranks any other failure.
func (h *hold) apply(k kind, began time.Time) (err error) {
	w := newWaiter()
	defer w.free()
	done := w.done
	if len(h.claims) > 1 {
		done = make(chan *op, len(h.claims))
	}
	for i := len(h.claims) - 1; i >= 0; i-- {
		o := w.newOp()
		*o = op{kind: k, claim: h.claims[i], server: h.server, began: began, done: done}
		o.awaited = k == release && len(h.claims) == 1
		o.send()
	}
	for range h.claims {
		o, overdue := w.wait(context.Background(), noRequest, began.Add(store.CallTimeout), done, nil)
		switch {
		case overdue != nil:
			w.abandon()
			return cmp.Or(err, store.Unavailable(errNoReply))
		case o.certainlyLost():
			err = errKeyGone
		case err == nil:
			err = o.err
		}
	}
	return err
}
