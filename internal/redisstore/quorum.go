package redisstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/store"
)

// patientRounds is how many rounds a waiting request tries before it calls a majority unreachable.
const patientRounds = 4

var errTooYoung = errors.New("the node started less than a lease ago, and may not vote yet")

// A Quorum keeps locks in a majority of independent nodes.
//
// Requests queue on every node with the same ticket, so all nodes favour the same waiter.
// One that wins too few votes gives them back, and the oldest collects them.
type Quorum struct {
	servers []*server
	mail    *mailroom
	timeout time.Duration
	lease   time.Duration
}

// NewQuorum returns a store that waits timeout for a node, and grants at most lease.
func NewQuorum(nodes []*redis.Client, timeout, lease time.Duration) (*Quorum, error) {
	if len(nodes) < 3 {
		return nil, store.Invalidf("a quorum needs three or more nodes, not %d", len(nodes))
	}
	q := &Quorum{mail: newMailroom(), timeout: timeout, lease: lease}
	for i, node := range nodes {
		s, err := newServer(node, q.mail, 0)
		if err != nil {
			return nil, err
		}
		addr := node.Options().Addr
		if j := slices.IndexFunc(nodes[:i], func(n *redis.Client) bool { return n.Options().Addr == addr }); j >= 0 {
			return nil, sameNode(j, i)
		}
		// Redis counts uptime in whole seconds, so it may show up to one too many.
		s.leastUptime = int64((lease+time.Second-1)/time.Second) + 1
		s.lane.flights = 1 // the other nodes give the client enough to do meanwhile
		q.servers = append(q.servers, s)
	}
	return q, nil
}

func sameNode(i, j int) error {
	return store.Invalidf("nodes %d and %d of the quorum are the same Redis", i, j)
}

// checkDistinct finds a node that was given under two addresses, once both have answered.
func (q *Quorum) checkDistinct() error {
	for i, s := range q.servers {
		for j, earlier := range q.servers[:i] {
			if id := s.runID.Load(); id != 0 && id == earlier.runID.Load() {
				return sameNode(j, i)
			}
		}
	}
	return nil
}

func (q *Quorum) majority() int { return len(q.servers)/2 + 1 }

// spare is how many nodes a majority can do without.
func (q *Quorum) spare() int { return len(q.servers) - q.majority() }

// Close implements [store.Store].
func (q *Quorum) Close() error {
	deadline := time.Now().Add(q.timeout)
	for _, s := range q.servers {
		s.close(deadline)
	}
	return nil
}

// Acquire implements [store.Store].
func (q *Quorum) Acquire(ctx context.Context, req store.Request) (store.Hold, error) {
	if req.Lease > q.lease {
		return nil, store.Invalidf("a lease of %v is longer than the quorum's %v, for which a restarted node abstains", req.Lease, q.lease)
	}
	req.Keys = storedKeys(req.Keys)
	c := campaign{Quorum: q, ctx: ctx, req: req, waiter: newWaiter()}
	defer c.waiter.free()
	c.ballot = q.newBallot(&req, c.waiter)
	err := c.run()
	q.mail.close(&c.ballot.seats[0].claim)
	if err != nil {
		c.concede()
		return nil, err
	}
	return c.ballot, nil
}

// A campaign is one call of Acquire.
type campaign struct {
	*Quorum
	ctx    context.Context
	req    store.Request
	waiter *waiter
	ballot *ballot
	ticket int64
}

func (c *campaign) run() error {
	if !c.req.Try {
		c.ticket = time.Now().UnixMicro()
	}
	queued, splits := false, 0
	for round := 1; ; round++ {
		votes, err := c.vote(round == 1)
		if err != nil {
			return err
		}
		unreachable := votes.shortfall(c.Quorum)
		if votes.yes >= c.majority() {
			if unreachable, err = c.publishFence(votes); err != nil || unreachable == nil {
				return err
			}
			signal(c.waiter.wake) // a voter has failed, so no release is going to call
		}
		queued = queued || votes.failed <= c.spare()
		switch {
		case c.req.Try && unreachable == nil:
			return store.ErrTaken
		case c.req.Try, !queued && round == patientRounds:
			return unreachable
		case votes.yes > 0:
			splits++
		}
		c.standDown(votes)
		if err := c.sleep(votes, splits); err != nil {
			if unreachable != nil {
				return fmt.Errorf("%w: %w", err, unreachable)
			}
			return err
		}
	}
}

// vote asks every node, and returns as soon as the outcome is known.
func (c *campaign) vote(first bool) (*tally, error) {
	k := acquire
	if first {
		k = firstKind(c.req.Keys)
	}
	var highest int64
	for _, s := range c.servers {
		highest = max(highest, s.counter.Load())
	}
	votes := c.ballot.newTally()
	for i := range c.ballot.seats {
		o := c.queueing(votes.op(i, k))
		o.fence = highest
		c.ballot.seats[i].chain(o)
	}
	err := votes.collect(c.ctx, &c.req, c.waiter, c.timeout, func() bool {
		// A node that missed its last timeout is not waited for, unless no other has refused.
		return votes.yes >= c.majority() || votes.no > 0 && votes.yes+votes.awaited() < c.majority()
	})
	if err != nil {
		return nil, err
	}
	return votes, c.checkDistinct()
}

func (c *campaign) queueing(o *op) *op {
	if !c.req.Try {
		o.ticket, o.patience = c.ticket, o.server.patience()
	}
	return o
}

// publishFence makes sure that a majority has the highest of the voters' fences while it has
// the keys. The next holder needs a later vote from one of those nodes, so its fence is higher
// whatever their clocks say. A failure loses the round, and an error ends the request.
func (c *campaign) publishFence(votes *tally) (failure, err error) {
	b := c.ballot
	b.fence, b.expiry = votes.fence, votes.began.Add(c.req.Lease)
	if !slices.ContainsFunc(c.req.Keys, func(key store.Key) bool { return !key.Read }) {
		return nil, nil
	}
	written := b.newTally()
	for i, s := range c.servers {
		if votes.won(i) && s.counter.Load() >= b.fence {
			written.answered[i] = true
			written.yes++
		}
	}
	for i := range b.seats {
		if !written.answered[i] && written.yes < c.majority() {
			o := written.op(i, raise)
			o.fence = b.fence
			o.send()
		}
	}
	err = written.collect(c.ctx, &c.req, c.waiter, c.timeout, func() bool { return written.yes >= c.majority() })
	if err != nil || written.yes >= c.majority() {
		return nil, err
	}
	return written.tooFew(c.Quorum), nil
}

// standDown gives back the votes of a lost round, and keeps the request's place in the queues.
func (c *campaign) standDown(votes *tally) {
	if votes.spoiled {
		c.mail.close(&c.ballot.seats[0].claim)
		c.ballot.withdraw()
		c.ballot = c.newBallot(&c.req, c.waiter)
		signal(c.waiter.wake)
		return
	}
	yields := c.ballot.newTally()
	for i := range c.ballot.seats {
		if seat := &c.ballot.seats[i]; !votes.declined(i) {
			seat.yielded = true
			seat.chain(c.queueing(yields.op(i, yield)))
		}
	}
}

// sleep waits to be called again. Splits that keep recurring slow the waiter down, so that
// waiters who call each other to a node that the holder lacks cannot spin.
func (c *campaign) sleep(votes *tally, splits int) error {
	c.waiter.queue(c.mail)
	listening := 0
	for _, s := range c.servers {
		s.lane.listener.need()
		if s.lane.listener.listening.Load() {
			listening++
		}
	}
	const freeSplits = 3
	if splits > freeSplits {
		if err := c.waiter.sleep(c.ctx, &c.req, min(time.Millisecond<<min(splits-freeSplits, 10), maxPollInterval), nil); err != nil {
			return err
		}
	}
	expectMessage := votes.no > 0 && !votes.unannounced && listening >= c.majority()
	return c.waiter.sleep(c.ctx, &c.req, c.waiter.pause(expectMessage, votes.holderLeft), c.waiter.wake)
}

// concede undoes the request on every node, and waits for that unless the caller has to leave.
// The caller gets the error that ended the request; a key that cannot be freed expires.
func (c *campaign) concede() {
	undone := c.ballot.withdraw()
	_ = undone.collect(c.ctx, &c.req, c.waiter, c.timeout, func() bool { return undone.awaited() == 0 })
}
