package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
	"github.com/lockvet/lockvet/internal/wiring"
)

// acquire makes a call that takes a lock. If the row has a callback, body runs it with the lease's context.
func (r *run) acquire(s *state, c call, row *model.Row, body func(*state, *value.Value) []*state) []*state {
	lock := r.lockOf(s, c, row)
	if slices.Contains(r.latches, lock.id) {
		return r.finish(s, c)
	}
	a := r.acquisitionAt(s, c.site, lock)
	handle := r.Make(value.Term{Form: value.Lock, A: lock.id})
	if on := c.operand(row, row.On); row.Key == 0 && on != nil {
		if known := r.only(s, on.Unbox()); known.Form == value.Lock {
			handle = known
		}
	}
	a.session, a.context, a.multi = handle.B, c.context(), row.Has(model.Multi)
	a.try = row.Has(model.Try) || handle.N == 1 || row.Field != "" && r.neverRetries(s, c.operand(row, row.Value), row.Field)
	if a.multi || row.Has(model.Reentrant) {
		a.keys = r.keysOf(s, c, row, lock)
	}
	if lock.distributed || a.keys[0].ID == "" {
		r.depend(lock.id)
	}
	hasAnswer, hasError := slices.Contains(c.results, flow.Bool), slices.Contains(c.results, flow.Error)
	var failures []*state
	earlier := r.tryAgain(s, a)
	r.beforeTaking(s, a)
	if hasAnswer {
		failures = append(failures, r.fail(s, c, earlier, attemptState{acquisition: a, err: r.Nil, cause: causeTaken}))
	}
	if hasError && (lock.distributed || !c.indirect) {
		failed := attemptState{acquisition: a, err: r.Make(value.Term{Form: value.Failure, N: r.here(c.site)}), settled: row.Callback != 0}
		if hasAnswer {
			failed.cause = causeBroken
		}
		failures = append(failures, r.fail(s, c, earlier, failed))
	}
	r.hold(s, a)
	lease := r.Make(value.Term{Form: value.Context, A: c.context(), B: r.List(r.Nil, handle)})
	if row.Callback != 0 {
		out := body(s, lease)
		for _, s := range out {
			r.release(s, c, lock)
			r.passOn(s, c, errorOf(s.result))
		}
		return append(out, failures...)
	}
	r.shape(s, c, func(kind flow.Kind) *value.Value {
		switch kind {
		case flow.Bool:
			return r.True
		case flow.Error:
			return r.Nil
		case flow.Context:
			return lease
		case flow.Function:
			return r.Of(value.Unlock, handle)
		}
		return handle
	})
	return append([]*state{s}, failures...)
}

func (r *run) neverRetries(s *state, options *value.Value, field string) bool {
	if options == nil || options.Form == value.Nil {
		return true
	}
	strategy := r.loadField(s, options, field, flow.Interface)
	if strategy.Form != value.Load {
		return strategy.Form == value.Nil || r.allowsOneTry(strategy)
	}
	// Options from elsewhere count as retrying only if something is seen to give them a strategy that does.
	r.depend(options)
	return !slices.ContainsFunc(r.stored(strategy).Sources, func(source *wiring.Source) bool {
		return !r.allowsOneTry(r.materialise(s, source, strategy))
	})
}

// keysOf lists the keys that a call adds to those which its context owns already.
func (r *run) keysOf(s *state, c call, row *model.Row, lock lockRef) []heldKey {
	var keys []heldKey
	add := func(key *value.Value, shared bool) {
		key = r.text(s, key)
		owned := row.Has(model.Reentrant) && slices.ContainsFunc(s.holds, func(h hold) bool {
			return r.carriesLease(c.context(), h.id) &&
				slices.ContainsFunc(h.keys, func(k heldKey) bool { return k.value == key && (shared || !k.shared) })
		})
		if !owned && !slices.ContainsFunc(keys, func(k heldKey) bool { return k.value == key }) {
			keys = append(keys, heldKey{key, r.name(s, lockRef{id: key, distributed: true}), shared})
		}
	}
	addAll := func(list *value.Value, shared bool) {
		if list.Form == value.Sorted {
			list = list.A
		}
		switch list.Form {
		case value.Nil:
		case value.List:
			for _, key := range r.elements(s, list) {
				add(key, shared)
			}
		case value.Some:
			add(list.A, shared)
		default:
			add(list, shared)
		}
	}
	switch {
	case row.Has(model.KeySet):
		addAll(r.loadField(s, lock.id, model.WriteKeys, flow.Ref), false)
		addAll(r.loadField(s, lock.id, model.ReadKeys, flow.Ref), true)
	case row.Has(model.Multi):
		addAll(lock.id, lock.shared)
	default:
		add(lock.id, lock.shared)
	}
	if len(keys) == 0 {
		return []heldKey{{value: r.Nil}}
	}
	return keys
}

// carriesLease reports whether a context may own the lease on id. One of unknown descent may.
func (r *run) carriesLease(ctx, id *value.Value) bool {
	for ; ctx.Is(value.Context); ctx = ctx.A {
		if ctx.B != nil && ctx.B.B.Unbox().Is(value.Lock) && ctx.B.B.Unbox().A == id {
			return true
		}
	}
	return ctx != nil && ctx.Form != value.Param
}

func (r *run) take(s *state, a *acquisition) {
	r.beforeTaking(s, a)
	r.hold(s, a)
}

func (r *run) beforeTaking(s *state, a *acquisition) {
	// Taking again a lock that a goroutine was left to release waits for that goroutine.
	s.holds = slices.DeleteFunc(s.holds, func(h hold) bool { return h.id == a.id && h.handed != nil })
	// A lock that is only assumed to be the caller's is judged where a caller really holds it.
	if a.addsNothing() || slices.ContainsFunc(s.borrowed, func(lock lockRef) bool { return lock.id == a.id }) || r.resumes(s, a) {
		return
	}
	r.noteNestings(s, a)
	r.noteTake(s, a)
	if a.distributed {
		for g := a.within.goroutine; g != nil; g = g.outer {
			g.ownLocks = addNew(g.ownLocks, a)
		}
		r.notePile(s, a)
		r.noteLockInTx(s, a)
	}
}
