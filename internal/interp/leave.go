package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// leave settles what the exits of a frame mean, now that they can be compared. Entry is what was held when it began.
func (r *run) leave(f *frame, entry *resources) {
	if g := f.within.goroutine; g != nil {
		r.releaseInheritedByName(f, g)
	}
	if len(entry.holds) == 0 && !slices.ContainsFunc(f.exits, func(e exit) bool { return e.isBusy() }) {
		return
	}
	r.assumeFailures(f)
	r.assumeTokens(f)
	for i, before := range entry.holds {
		// Of two takings of one lock, a callee deals with the later.
		if !slices.ContainsFunc(entry.holds[i+1:], func(later hold) bool { return later.id == before.id }) {
			r.followCallersLock(f, before, entry.borrowed)
		}
	}
	r.settleAttempts(f)
	r.settleHolds(f)
	r.settleTransactions(f)
}

// err returns the error that an exit returns, or nil if the function has none.
func (e *exit) err(fn *flow.Func) *value.Value {
	if last := len(fn.Results) - 1; last >= 0 && fn.Results[last] == flow.Error {
		return e.results[last]
	}
	return nil
}

func (r *run) fails(e *exit, fn *flow.Func) bool {
	return e.err(fn) != nil && r.knownNotNil(e.state, e.err(fn))
}

// assumeFailures applies Go's convention to errors of unknown making: where the exits
// that return nil have a lock or a transaction, one that has less returns an error.
func (r *run) assumeFailures(f *frame) {
	most := 0
	for i := range f.exits {
		if e := &f.exits[i]; e.err(f.fn) != nil {
			if isNil, known := r.isNil(e.state, e.err(f.fn)); known && isNil {
				most = max(most, e.countOpen())
			}
		}
	}
	for i := range f.exits {
		if e := &f.exits[i]; e.countOpen() < most {
			if _, known := r.isNil(e.state, e.err(f.fn)); !known {
				r.assume(e.state, r.Equal(e.err(f.fn), r.Nil), false)
			}
		}
	}
}

// assumeTokens applies the convention of a function that returns a token with its lock, and an empty one without.
func (r *run) assumeTokens(f *frame) {
	for i, kind := range f.fn.Results {
		if kind != flow.Text && kind != flow.Int {
			continue
		}
		for _, e := range f.exits {
			token := e.results[i]
			for _, other := range f.exits {
				if none := other.results[i]; !token.IsConst() && none.IsConst() && none.Name == "" && none.N == 0 && other.countOpen() < e.countOpen() {
					size := token
					if kind == flow.Text {
						size = r.Len(token)
					}
					r.assume(e.state, r.Equal(token, none), false)
					r.assume(e.state, r.Less(r.Int(0), size), true)
					break
				}
			}
		}
	}
}

// followCallersLock deals with a lock that the frame found held.
func (r *run) followCallersLock(f *frame, before hold, borrowed []lockRef) {
	freed := false
	for _, e := range f.exits {
		switch i := r.holding(e.state, before.lockRef); {
		case i < 0:
			freed = true
		case e.holds[i].since > f.began && !slices.ContainsFunc(e.holds[:i], func(h hold) bool { return h.id == before.id }):
			e.holds[i] = before // dropped and taken again: it is still the caller's
		}
	}
	isGuard := f.fn.Has(flow.Method) && f.args[0] != before.id.Variable() &&
		(f.args[0].Form == value.Alloc || before.outlives < before.depth && f.fn.Params[0].Type != flow.Owner(before.keys[0].ID))
	if !before.isKeyed() && !isGuard || f.fn.Has(flow.Closure) || f.caller.frame == nil {
		return
	}
	// A wrapper that keeps books, by key or in a guard object, picks the store that its acquire picked, and skips
	// its release only for reasons that exclude our having the lock.
	if !freed && !r.releasesByName(f, before.acquisition) {
		return
	}
	for _, e := range f.exits {
		if i := lastIndex(e.holds, func(h *hold) bool { return h.acquisition == before.acquisition }); i >= 0 {
			r.excuse(e.state, &e.holds[i])
			r.free(e.state, i, f.caller)
		}
		e.borrowed = slices.Clone(borrowed)
	}
}

// reachable returns what the caller can get at after an exit, through the results and through what it passed.
func (r *run) reachable(f *frame, e *exit) (results, args []*value.Value) {
	returned := r.Empty
	for i, result := range e.results {
		// The copy of a struct in a field does not lead to the object that it was copied from.
		if !f.fn.Results[i].Composite() || result.Form != value.Field || result.Variable().Form == value.Alloc {
			returned = r.Append(returned, result)
		}
	}
	passed := r.List(f.args...)
	for _, d := range e.defers {
		passed = r.Append(passed, d.args)
	}
	return r.reached(e.state, returned), r.reached(e.state, passed)
}

// sweep forgets what a path learnt inside a callee that changed no resource, except what the caller can still see.
func (r *run) sweep(f *frame, e exit, callerEnv *value.Env) {
	bindings := r.Since(callerEnv, e.env)
	if len(bindings) < 2 {
		return
	}
	subject := func(key *value.Value) *value.Value {
		switch key.Form {
		case value.Note, value.Equal:
			return key.A
		case value.Less:
			return key.B
		}
		return key.Variable()
	}
	isLocal := func(v *value.Value) bool {
		made := r.noted(e.state, noteMade, v)
		return v.Form == value.Alloc && made != nil && made.Time > f.began
	}
	roots := r.List(e.results...)
	for _, b := range bindings {
		if isCell(b.Key) && b.Value != nil && !isLocal(b.Key.Variable()) {
			roots = r.Append(roots, b.Value)
		}
	}
	visible := map[*value.Value]bool{}
	r.reach(e.state, roots, func(v *value.Value) { visible[bare(v)] = true })
	env := callerEnv
	for _, b := range bindings {
		about := subject(b.Key)
		lasting := b.Value == nil || isCell(b.Key) || b.Key.Form == value.Note
		if visible[about] || visible[b.Key] || lasting && !isLocal(about) {
			env = env.Bind(b.Key, b.Value, b.Time)
		}
	}
	e.env = env
}
