package redisstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// A ballot is one token's standing on each node of a quorum. Once it has won, it is the hold.
type ballot struct {
	quorum *Quorum
	seats  []seat
	fence  int64
	expiry time.Time

	mu        sync.Mutex // guards withdrawn and each seat's last, once a renewal can race a release
	withdrawn bool
}

// A seat is a ballot's claim on one node.
type seat struct {
	claim   claim
	last    *op // the latest op that takes or frees the keys
	yielded bool
}

func (q *Quorum) newBallot(req *store.Request, w *waiter) *ballot {
	b := &ballot{quorum: q, seats: make([]seat, len(q.servers))}
	q.mail.open(&b.seats[0].claim, w, false)
	for i := range b.seats {
		c := &b.seats[i].claim
		c.keys, c.lease, c.nesting = req.Keys, req.Lease, req.Nesting
		if i > 0 {
			c.token = b.seats[0].claim.token
		}
	}
	return b
}

func (s *seat) chain(o *op) {
	o.sendAfter(s.last)
	s.last = o
}

// spoiled reports whether a copy of an earlier yield may yet reach the node and undo its vote.
func (s *seat) spoiled() bool { return s.yielded && s.claim.doubtful.Load() }

func (b *ballot) Fence(int) int64   { return b.fence }
func (b *ballot) Expiry() time.Time { return b.expiry }

func (b *ballot) Renew() (time.Time, error) {
	q, lease := b.quorum, b.seats[0].claim.lease
	votes := b.newTally()
	for i := range b.seats {
		votes.op(i, renew).send()
	}
	votes.await(min(q.timeout, lease/4), func() bool { return false })
	switch {
	case votes.lost > q.spare():
		return time.Time{}, errKeyGone
	case votes.yes < q.majority():
		return time.Time{}, votes.tooFew(q)
	}
	b.recruit(votes)
	return votes.began.Add(lease), nil
}

// recruit tries for the nodes that do not have the keys, because they voted for another
// or have restarted, so that a long hold outlives the loss of a node that does.
func (b *ballot) recruit(votes *tally) {
	b.mu.Lock()
	defer b.mu.Unlock()
	recruits := b.newTally()
	for i := range b.seats {
		if s := &b.seats[i]; !b.withdrawn && votes.declined(i) {
			o := recruits.op(i, acquire)
			o.claim = &claim{token: s.claim.token, keys: s.claim.keys, lease: s.claim.lease, nesting: store.OutOfOrder}
			s.chain(o)
		}
	}
}

func (b *ballot) Release() error {
	q, freed := b.quorum, b.withdraw()
	freed.await(store.CallTimeout, func() bool {
		return freed.yes >= q.majority() || freed.failed > q.spare() ||
			freed.yes+freed.no >= q.majority() && freed.lost+freed.awaited() <= q.spare()
	})
	if freed.lost > q.spare() {
		return errKeyGone
	}
	return freed.shortfall(q)
}

func (b *ballot) withdraw() *tally {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.withdrawn = true
	t := b.newTally()
	for i := range b.seats {
		b.seats[i].chain(t.op(i, withdraw))
	}
	return t
}

// A tally counts the answers to one op on each node.
type tally struct {
	ballot   *ballot
	began    time.Time
	done     chan *op
	ops      []op
	answered []bool

	yes, no, failed int // failed includes the nodes that timed out
	young           int
	lost            int // of no, those that certainly do not have the keys
	spoiled         bool
	unannounced     bool
	fence           int64
	holderLeft      time.Duration
	cause           error
}

func (b *ballot) newTally() *tally {
	n := len(b.seats)
	return &tally{ballot: b, began: time.Now(), done: make(chan *op, n), ops: make([]op, n), answered: make([]bool, n)}
}

// op returns the op for node i, yet to be sent.
func (t *tally) op(i int, k kind) *op {
	o := &t.ops[i]
	o.kind, o.claim, o.server, o.began, o.done = k, &t.ballot.seats[i].claim, t.ballot.quorum.servers[i], t.began, t.done
	return o
}

// collect counts answers until decided says so, all are in, or timeout has passed.
// An error ends the request.
func (t *tally) collect(ctx context.Context, req *store.Request, w *waiter, timeout time.Duration, decided func() bool) error {
	for slices.Contains(t.answered, false) && !decided() {
		o, err := w.wait(ctx, req, t.began.Add(timeout), t.done, nil)
		if errors.Is(err, errOverdue) {
			t.timeOut()
			return nil
		}
		if err != nil {
			return err
		}
		t.count(o)
	}
	return nil
}

// await is collect for a renewal or a release, which no caller can end.
func (t *tally) await(timeout time.Duration, decided func() bool) {
	w := newWaiter()
	defer w.free()
	_ = t.collect(context.Background(), noRequest, w, timeout, decided)
}

func (t *tally) count(o *op) {
	i := 0
	for o != &t.ops[i] {
		i++
	}
	t.answered[i] = true
	switch {
	case o.err != nil:
		t.failed++
		t.cause = o.err
	case o.status == tooYoung:
		t.young++
	case o.status != succeeded:
		t.no++
		if o.certainlyLost() {
			t.lost++
		}
		t.unannounced = t.unannounced || o.status == unannounced
		t.holderLeft = max(t.holderLeft, o.holderLeft)
	case o.kind.grants() && t.ballot.seats[i].spoiled():
		t.spoiled = true
	default:
		t.yes++
		t.fence = max(t.fence, o.fence)
	}
}

func (t *tally) timeOut() {
	for len(t.done) > 0 {
		t.count(<-t.done)
	}
	for i, answered := range t.answered {
		if !answered {
			t.failed++
			t.ops[i].server.slow.Store(true)
		}
	}
}

// awaited returns how many nodes have not answered and are worth waiting for.
func (t *tally) awaited() (n int) {
	for i, answered := range t.answered {
		if !answered && !t.ballot.quorum.servers[i].slow.Load() {
			n++
		}
	}
	return n
}

// won reports whether node i has given the ballot a vote that counts.
func (t *tally) won(i int) bool {
	return t.answered[i] && t.ops[i].err == nil && t.ops[i].status == succeeded && !t.ballot.seats[i].spoiled()
}

// declined reports whether node i has said that the ballot does not have its keys.
func (t *tally) declined(i int) bool {
	return t.answered[i] && t.ops[i].err == nil && t.ops[i].status != succeeded
}

// shortfall returns an error if too many nodes could not take part.
func (t *tally) shortfall(q *Quorum) error {
	if t.failed+t.young <= q.spare() {
		return nil
	}
	return t.tooFew(q)
}

func (t *tally) tooFew(q *Quorum) error {
	cause := t.cause
	switch {
	case t.young > 0:
		cause = store.Unavailable(errTooYoung)
	case cause == nil:
		cause = store.Unavailable(errNoReply)
	}
	return fmt.Errorf("%w (%d of %d nodes agreed, and %d must)", cause, t.yes, len(q.servers), q.majority())
}
