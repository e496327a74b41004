package redisstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/store"
)

// A flight takes a batch to a node and back, on one connection: the script calls, and
// then the WAIT for them, which counts only the writes of its own connection.
type flight struct {
	lane   *lane
	errand *errand // nil for a worker
}

// A manner is how a batch is sent. Each change to it is the answer to one kind of failure.
type manner struct {
	withText bool // Redis did not know the script
	apart    bool // one op may have made a shared call fail
}

func (f flight) fly(batch []*op) {
	slices.SortStableFunc(batch, compareCalls)
	f.send(batch, manner{})
}

func compareCalls(a, b *op) int {
	if a.claim.slot != b.claim.slot {
		return cmp.Compare(a.claim.slot, b.claim.slot)
	}
	return cmp.Compare(a.claim.lease, b.claim.lease)
}

func (f flight) send(batch []*op, m manner) {
	if len(batch) == 0 {
		return
	}
	calls := make([]call, 0, 1)
	for start, end := 0, 1; start < len(batch); end++ {
		if end == len(batch) || m.apart || compareCalls(batch[start], batch[end]) != 0 {
			calls = append(calls, call{ops: batch[start:end]})
			start = end
		}
	}
	var check replicaCheck
	if slices.ContainsFunc(batch, func(o *op) bool { return o.kind.grants() }) {
		check = f.lane.newReplicaCheck()
	}
	left := time.Now()
	answered := f.exchange(calls, m, &check)
	// A release says nothing about replicas, so only a grant can start a calm.
	calm := answered && len(batch) == 1 && check.needed == 0 && time.Since(left) < quickTrip
	if was := f.lane.calm.Load(); calm != was && (was || check.lane != nil) {
		f.lane.calm.Store(calm)
	}
	recount, unacknowledged := check.result()

	var again []*op
	next := m
	for i := range calls {
		c := &calls[i]
		err := c.decode(f.lane.server)
		c.countSends(err)
		switch {
		case err == nil:
		case !m.withText && redis.HasErrorPrefix(err, "NOSCRIPT"):
			next.withText = true
			again = append(again, c.ops...)
			continue
		case len(c.ops) > 1 && blamesOneOp(err):
			next.apart = true
			again = append(again, c.ops...)
			continue
		}
		for _, o := range c.ops {
			granted := err == nil && o.kind.grants() && o.status == succeeded
			o.replicas = check.needed
			switch {
			case err != nil:
				f.fail(o, err)
			case recount && o.kind.grants():
				again = append(again, o)
			case granted && errors.Is(unacknowledged, store.ErrNotReplicated):
				o.err = unacknowledged
				o.finish()
			case granted && unacknowledged != nil:
				f.fail(o, unacknowledged)
			default:
				o.finish()
			}
		}
	}
	f.send(again, next)
}

// countSends notes how often each op may have run, and whether a copy that got no answer
// may yet run. err is the outcome of the call's last write.
func (c *call) countSends(err error) {
	ran, unanswered := c.plan.writes, c.plan.writes
	if err == nil || isRefusal(err) {
		unanswered--
		// An error from inside a script names it; any other kept it from starting.
		if err != nil && (redis.HasErrorPrefix(err, "NOSCRIPT") || !strings.Contains(err.Error(), "script")) {
			ran--
		}
	}
	for _, o := range c.ops {
		o.sends += max(ran, 0)
		if unanswered > 0 && (o.kind.acquires() || o.kind == yield) {
			o.claim.doubtful.Store(true)
		}
	}
}

// exchange leaves each command's result, or error, in the command, and reports whether all went well.
func (f flight) exchange(calls []call, m manner, check *replicaCheck) bool {
	ctx, rdb := context.Background(), f.lane.rdb
	if f.errand != nil {
		ctx, rdb = f.errand.ctx, f.errand.rdb
	}
	for i := range calls {
		calls[i].encode(f.lane.server, m.withText)
	}
	if len(calls) == 1 && check.wait == nil && check.info == nil {
		return rdb.Process(ctx, calls[0].cmd) == nil
	}
	pipe := rdb.Pipeline()
	for i := range calls {
		_ = pipe.Process(ctx, calls[i].cmd)
	}
	check.queue(ctx, pipe)
	_, err := pipe.Exec(ctx)
	return err == nil
}

func (f flight) fail(o *op, cause error) {
	if f.errand != nil {
		f.lane.add(o)
		return
	}
	if router := f.lane.server.router; router != nil && router.retry(o, cause) {
		return
	}
	if redis.IsReadOnlyError(cause) {
		cause = fmt.Errorf("%w: %w", errReplica, cause)
	}
	o.err = store.Unavailable(cause)
	o.finish()
}

// blamesOneOp reports whether Redis refused a call for a reason that may lie with one of
// its keys, such as an access rule, and not with the node.
func blamesOneOp(err error) bool {
	return isRefusal(err) && !passing(err) && !redis.HasErrorPrefix(err, "BUSY") && !redis.IsAuthError(err)
}

// isRefusal reports whether err is an answer from Redis, as opposed to the lack of one.
func isRefusal(err error) bool {
	var refusal redis.Error
	return errors.As(err, &refusal)
}

// passing reports whether err comes from a restart, a failover or a slot that is moving.
func passing(err error) bool {
	_, moved := redis.IsMovedError(err)
	_, asked := redis.IsAskError(err)
	return moved || asked || redis.IsTryAgainError(err) || redis.IsClusterDownError(err) ||
		redis.IsLoadingError(err) || redis.IsReadOnlyError(err) || redis.IsMasterDownError(err)
}
