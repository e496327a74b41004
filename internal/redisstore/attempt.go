package redisstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lockvet/lockvet/internal/redislayout"
	"github.com/lockvet/lockvet/internal/store"
)

const (
	// reservation is how long the script keeps keys for a waiter to whom it has granted them.
	reservation = 3 * time.Second
	// After a wait shorter than this, enough of the reservation is left to renew it later.
	shortWait = reservation / 3
	// A caller who gives up after this long with no reply is told that Redis is to blame.
	silence = 250 * time.Millisecond
)

// errStartOver means that the parts held so far must be given back and taken again.
var errStartOver = errors.New("start over")

// An attempt is one call of Acquire. On Cluster it takes its keys in parts, in the global
// order, and keeps the parts that it has while it waits for the next.
type attempt struct {
	*Store
	ctx    context.Context
	req    store.Request
	waiter *waiter
	hold   *hold
	// arrival is the request's place in the queues of its later parts. Were it to join
	// the end of each, it would keep its earlier parts idle for that much longer.
	arrival int64
}

func (a *attempt) run() error {
	for {
		err := a.takeAll()
		for _, c := range a.hold.claims {
			a.mail.close(c)
		}
		if err == nil {
			return nil
		}
		a.giveBack()
		if !errors.Is(err, errStartOver) {
			return err
		}
		a.waiter.recalled.Store(false)
	}
}

func (a *attempt) takeAll() error {
	if a.server.router == nil {
		return a.take(a.req.Keys, 0, !a.req.Try)
	}
	for rest := a.req.Keys; len(rest) > 0; {
		slot, n := redislayout.Slot(rest[0].Name), 1
		for n < len(rest) && redislayout.Slot(rest[n].Name) == slot {
			n++
		}
		// Neighbours in one slot go together if they can go at once. A queue entry for all
		// of them would have other calls touch keys that they have not declared.
		err := a.take(rest[:n], slot, n == 1 && !a.req.Try)
		if errors.Is(err, store.ErrTaken) && !a.req.Try {
			n, err = 1, a.take(rest[:1], slot, true)
		}
		if err != nil {
			return err
		}
		rest = rest[n:]
	}
	if len(a.hold.claims) == 1 {
		return nil
	}
	return a.renewParts(a.req.Lease / 20)
}

// take adds a claim on keys to the hold.
func (a *attempt) take(keys []store.Key, slot int, wait bool) error {
	c := &a.hold.firstClaim
	if c.token != "" {
		c = new(claim)
	}
	c.keys, c.slot, c.lease, c.nesting = keys, slot, a.req.Lease, a.req.Nesting
	last := keys[len(keys)-1] == a.req.Keys[len(a.req.Keys)-1]
	a.mail.open(c, a.waiter, !last)
	if err := a.await(c, wait); err != nil {
		a.mail.close(c)
		return err
	}
	a.hold.claims = append(a.hold.claims, c)
	return nil
}

// await asks for c until it is granted. If it fails, it leaves nothing of c in Redis.
func (a *attempt) await(c *claim, wait bool) error {
	var ticket int64
	if wait {
		ticket = a.arrival
	}
	first := a.ask(c, firstKind(c.keys), ticket, wait)
	for o := first; ; o = a.ask(c, acquire, o.ticket, true) {
		if err := a.waiter.reply(a.ctx, &a.req); err != nil {
			a.withdraw(o)
			if time.Since(o.began) > silence {
				return fmt.Errorf("%w: %w", err, store.Unavailable(errNoReply))
			}
			return err
		}
		a.arrival = cmp.Or(a.arrival, o.ticket, o.fence)
		switch {
		case errors.Is(o.err, store.ErrNotReplicated):
			a.settle(&op{kind: withdraw, claim: c})
			return o.err
		case o.err != nil && o == first:
			a.withdraw(o)
			return o.err
		case o.err != nil:
			// A waiter that has queued sits out a failover.
		case o.status == succeeded:
			c.fence, c.expiry = o.fence, o.began.Add(c.lease)
			return nil
		case !wait:
			return store.ErrTaken
		}

		if err := a.sleep(o); err != nil {
			a.withdraw(o)
			if o.err != nil && !errors.Is(err, errStartOver) {
				return fmt.Errorf("%w: %w", err, o.err)
			}
			return err
		}
		// The grant came after the first request left, however late its message is.
		if fence := c.offered.Swap(0); fence != 0 && o.err == nil && a.canConfirmLater(c, first, o) {
			c.fence, c.expiry = fence, first.began.Add(reservation)
			return nil
		}
	}
}

func (a *attempt) canConfirmLater(c *claim, first, latest *op) bool {
	return latest.replicas == 0 && !a.req.Fixed && c.lease >= reservation &&
		len(c.keys) == len(a.req.Keys) && time.Since(first.began) < shortWait
}

func (a *attempt) ask(c *claim, k kind, ticket int64, wait bool) *op {
	o := a.waiter.newOp()
	*o = op{kind: k, claim: c, server: a.server, began: time.Now(), ticket: ticket, done: a.waiter.done, awaited: true}
	if wait {
		o.patience = a.server.patience()
	}
	o.send()
	return o
}

// sleep waits for a reason to ask again after o, and keeps the parts already held alive.
func (a *attempt) sleep(o *op) error {
	a.waiter.queue(a.mail)
	if o.lane != nil {
		o.lane.listener.need()
	}
	expectMessage := o.err == nil && o.status == refused && o.lane.listener.listening.Load()
	pause := a.waiter.pause(expectMessage, o.holderLeft)
	parts := len(a.hold.claims) > 0
	if parts {
		pause = min(pause, a.req.Lease/6)
	}
	switch err := a.waiter.sleep(a.ctx, &a.req, pause, a.waiter.wake); {
	case err != nil || !parts:
		return err
	case a.waiter.recalled.Load():
		return errStartOver
	default:
		return a.renewParts(a.req.Lease / 3)
	}
}

// renewParts renews the claims that were granted or renewed more than age ago.
func (a *attempt) renewParts(age time.Duration) error {
	for _, c := range a.hold.claims {
		if time.Until(c.expiry) > c.lease-age {
			continue
		}
		o := a.ask(c, renew, 0, false)
		if err := a.waiter.reply(a.ctx, &a.req); err != nil {
			return err
		}
		if o.err != nil || o.status != succeeded {
			return errStartOver
		}
		c.expiry = o.began.Add(c.lease)
	}
	return nil
}

// withdraw undoes, in the background, whatever o and the ops before it did or will do.
func (a *attempt) withdraw(o *op) {
	(&op{kind: withdraw, claim: o.claim, server: a.server, began: time.Now()}).sendAfter(o)
}

// giveBack releases the parts that are held, last first.
func (a *attempt) giveBack() {
	for i := len(a.hold.claims) - 1; i >= 0; i-- {
		a.settle(&op{kind: release, claim: a.hold.claims[i]})
	}
	a.hold.claims = a.hold.claims[:0]
}

// settle sends an undoing op and waits for it, unless the caller has to leave. The caller
// gets the error that called for the undoing; if that fails too, the keys expire.
func (a *attempt) settle(o *op) {
	o.server, o.began, o.done = a.server, time.Now(), a.waiter.done
	o.send()
	_ = a.waiter.reply(a.ctx, &a.req)
}
