package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
)

// operand returns what a row picks from a call, or nil.
func (c *call) operand(row *model.Row, op model.Operand) *value.Value {
	if op == model.Receiver && c.method {
		return c.args[0]
	}
	index := op.Index()
	if index >= 0 && row.Has(model.AfterContext) && c.contextArg == 1 {
		index++
	}
	if args := c.explicit(); index >= 0 && index < len(args) {
		return args[index]
	}
	return nil
}

// fits reports whether the call has every operand that the row names; a method of the same name may not.
func (c *call) fits(row *model.Row) bool {
	return !slices.ContainsFunc([]model.Operand{row.On, row.Key, row.Callback, row.TTL}, func(op model.Operand) bool {
		return op != 0 && c.operand(row, op) == nil
	})
}

// apply makes a call that a row describes.
func (r *run) apply(s *state, c call, row *model.Row) []*state {
	if !c.fits(row) {
		return r.passOver(s, c, escapeLent)
	}
	r.outcome.Did |= flow.EffectOf(row.Does) &^ (flow.Locks | flow.Unlocks | flow.Dynamic | flow.Exits)
	on, callback := c.operand(row, row.On), c.operand(row, row.Callback)
	switch row.Does {
	case model.Acquire:
		return r.acquire(s, c, row, func(s *state, lease *value.Value) []*state { return r.callBack(s, c, callback, lease) })
	case model.Transact:
		return r.acquire(s, c, row, func(s *state, lease *value.Value) []*state {
			return r.transact(s, c, row, on, callback, lease)
		})
	case model.Release:
		r.releaseBy(s, c, row)
	case model.Renew:
		return r.renew(s, c, on)
	case model.CloseSession:
		r.closeSession(s, c, on)
	case model.Claim:
		return r.claim(s, c, row)
	case model.Delete, model.Script, model.Overwrite:
		r.command(s, c, row)
	case model.Reply:
		r.reply(s, c, on)
		return []*state{s}
	case model.Begin:
		return r.begin(s, c, row)
	case model.Commit, model.Rollback:
		return r.end(s, c, row)
	case model.AfterCommit:
		return r.tie(s, c, on, c.operand(row, row.Value))
	case model.Statement:
		return r.statement(s, c, row)
	case model.Run, model.Watch:
		return r.runCallback(s, c, row, callback)
	case model.RunOnce:
		return r.runOnce(s, c, on, callback)
	case model.Start:
		r.start(s, c.site, on, callback, func(s *state, at site) []*state {
			return r.callBack(s, call{site: at, within: at.within}, callback)
		})
	case model.Join:
		r.await(s, c.site, meeting{on, waitGroup})
	case model.Enlist:
		r.note(s, noteEnlisted, on, r.True)
	case model.CondWait:
		r.awaitCond(s, c.site, on)
	case model.Signal:
		r.signal(s, c.site, meeting{on, waitGroup})
	case model.Pause:
		r.pause(s, c.site, c.operand(row, row.Value))
	case model.Rearm:
		r.note(s, notePeriod, on, c.operand(row, row.Value))
	case model.Exit:
		r.abandon(s)
		return nil
	case model.Assert:
		if slices.ContainsFunc(c.args, func(v *value.Value) bool { return v == r.False || v.Unbox().Form == value.Failure }) {
			return nil
		}
		r.succeed(s, c, r.True, nil)
		return []*state{s}
	case model.Format:
		return r.format(s, c, row)
	case model.Encode:
		return r.encode(s, c, on, row.Field)
	case model.MapStore:
		r.store(s, c.site, r.index(s, on, c.operand(row, row.Key), &mapElement), c.operand(row, row.Value), flow.Ref)
	default:
		if row.Does == model.Sort && row.Field != "" {
			r.derive(s, c, row)
			return r.encode(s, c, on, row.Field)
		}
		r.derive(s, c, row)
		if row.Does == model.Sort && callback.Is(value.Closure) && r.mayLock(callback.Name) {
			return r.mayRun(s, c, callback)
		}
		return []*state{s}
	}
	return r.finish(s, c)
}

func (r *run) runCallback(s *state, c call, row *model.Row, callback *value.Value) []*state {
	if row.Has(model.Maybe) {
		return r.mayRun(s, c, callback)
	}
	c.within.watch = c.within.watch || row.Does == model.Watch
	out := r.callBack(s, c, callback)
	for _, s := range out {
		r.passOn(s, c, errorOf(s.result))
	}
	return out
}

// errorOf returns the error among the results of a callback.
func errorOf(result *value.Value) *value.Value {
	if result.Form == value.List {
		return result.B
	}
	return result
}

// passOn ends a call that returns err, which may be nil for unknown, as its error.
func (r *run) passOn(s *state, c call, err *value.Value) {
	r.shape(s, c, func(kind flow.Kind) *value.Value {
		if kind == flow.Error {
			return err
		}
		return nil
	})
}

// runOnce follows a callback as on its first use, when callers exclude each other as under a lock.
func (r *run) runOnce(s *state, c call, once, callback *value.Value) []*state {
	lock := lockRef{id: once, once: true}
	if r.noted(s, noteDone, once) != nil {
		return r.finish(s, c)
	}
	guard := r.acquisitionAt(s, c.site, lock)
	if reentered := r.holding(s, lock) >= 0; reentered || once.Form != value.Once {
		r.take(s, guard)
		if reentered {
			return nil
		}
	}
	c.within.once = true
	out := r.callBack(s, c, callback)
	for _, s := range out {
		s.holds = slices.DeleteFunc(s.holds, func(h hold) bool { return h.acquisition == guard })
		r.note(s, noteDone, once, r.True)
		r.finish(s, c)
	}
	return out
}
