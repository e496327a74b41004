package interp

import (
	"hash/maphash"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// activations counts the frames in which a function is running, and of those the ones that this call would repeat.
// A wrapper that is entered again with another callback repeats nothing.
func activations(c call, fn *flow.Func, captured []*value.Value) (nested, repeated int, outermost *frame) {
	for f := c.frame; f != nil; f = f.caller.frame {
		if f.fn != fn {
			continue
		}
		nested++
		isNew := func(arg *value.Value) bool { return isFunc(arg) && !slices.Contains(f.args, arg) }
		if !slices.ContainsFunc(c.args, isNew) && slices.Equal(f.args[len(f.args)-fn.Free:], captured) {
			repeated, outermost = repeated+1, f
		}
	}
	return nested, repeated, outermost
}

// enter calls a function whose graph is known.
func (r *run) enter(s *state, c call, fn *flow.Func, captured []*value.Value) []*state {
	nested, repeated, outermost := activations(c, fn, captured)
	if repeated > 0 {
		switch retrying, enough := r.recurse(s, outermost, repeated); {
		case enough:
			return nil
		case !retrying && (repeated > 1 || !s.hasResources()):
			return r.skip(s, c, fn)
		}
	} else if nested > max(longestPath, r.MaxKeys+1) || nested > 1 && !s.hasResources() {
		return r.skip(s, c, fn)
	}
	var summary *Summary
	if !fn.Has(flow.Closure) {
		summary = r.summary(fn)
	}
	if c.depth >= deepestFrame || summary != nil && summary.Unknown {
		if fn.Effects&(flow.Unlocks|flow.Transacts) != 0 && (summary == nil || summary.Open || summary.Unknown) {
			r.forget(s)
		}
		return r.skip(s, c, fn)
	}
	if summary != nil && fn.Effects&flow.Dynamic != 0 {
		r.relied[fn.Name] = summary.Behaviour
	}
	balanced := summary != nil && !summary.Open && !slices.ContainsFunc(c.args, isFunc)
	if (repeated == 0 || summary != nil) && !r.matters(s, c, fn, summary) {
		return r.skip(s, c, fn)
	}
	if !balanced {
		return r.inline(s, c, fn, captured, c.deadline)
	}

	key := r.memoKey(s, c, fn)
	if took, seen := r.memo[key]; seen {
		for _, t := range took {
			s.noteTaking(taking{t.acquisition, r.tick()})
		}
		return r.passOver(s, c, escapeNone)
	}
	before, began := s.clone(), r.clock
	out := r.inline(s, c, fn, captured, min(c.deadline, r.steps+calleeSteps))
	if len(out) > 0 && (c.in.Has(flow.Unused) || !summary.Informs) && fn.Effects&flow.Exits == 0 &&
		!slices.ContainsFunc(out, func(s *state) bool { return !s.unchanged(&before) }) {
		r.memo[key] = slices.DeleteFunc(slices.Clone(out[0].took), func(t taking) bool { return t.time <= began })
	}
	return out
}

func isFunc(v *value.Value) bool { return v.Is(value.Closure, value.Once, value.Unlock) }

func (a *resources) unchanged(b *resources) bool {
	return a.equal(b) && slices.Equal(a.holds, b.holds) && slices.Equal(a.attempts, b.attempts) && slices.Equal(a.txs, b.txs)
}

// skip goes past a callee that is judged by itself.
func (r *run) skip(s *state, c call, fn *flow.Func) []*state {
	r.noteSkipped(fn)
	did := fn.Effects
	if summary := r.summaries[fn]; summary != nil {
		for _, arg := range argsIn(summary.Needs, c.args) {
			if arg.Is(value.Param, value.Field, value.Concat, value.List, value.Box) {
				r.depend(arg)
			}
		}
		did = summary.Did
		r.outcome.Did |= did &^ flow.Exits
		r.outcome.DeletesLike |= summary.DeletesLike
		for _, arg := range argsIn(summary.DeletesBy, c.args) {
			r.noteDelete(arg)
		}
		r.applyTakes(s, c, fn, summary)
	} else if fn != r.root.fn { // part of a recursion, whose locks are not known yet
		r.outcome.Did |= did & flow.Locks
	}
	if fn.Has(flow.Orders) {
		for _, arg := range c.args {
			if arg = arg.Unbox(); fn.Effects&flow.Stores != 0 && !arg.IsConst() && r.noted(s, noteSorted, arg) == nil {
				r.note(s, noteSorted, arg, r.True)
			}
		}
	}
	if did&(flow.Queries|flow.Works) != 0 && len(s.holds)+len(s.attempts) > 0 {
		r.use(s, c, c.receiver())
		if summary := r.summaries[fn]; summary == nil || summary.DeletesBy == 0 {
			r.noteWork(s, c.site)
		}
	}
	if did&(flow.Pauses|flow.Waits) != 0 {
		r.noteGap(s, gap{gentle: true})
	}
	if did&(flow.Stores|flow.Dynamic|flow.Starts|flow.Waits|flow.Works|flow.Transacts|flow.Unlocks) == 0 {
		return r.passOver(s, c, escapeNone)
	}
	return r.passOver(s, c, escapeLent)
}

func (r *run) noteSkipped(fn *flow.Func) {
	if needsRun(fn) && r.first(seenKey{what: fn.Name}) {
		r.skipped[r.root.fn] = append(r.skipped[r.root.fn], fn)
	}
}

// forget gives up on what is held, after a call that may have done anything to it.
func (r *run) forget(s *state) {
	s.holds, s.attempts, s.txs, s.running = nil, nil, nil, nil
}

func (r *run) inline(s *state, c call, fn *flow.Func, captured []*value.Value, deadline int) []*state {
	f := &frame{
		fn: fn, caller: c.site, depth: c.depth + 1, deadline: deadline, within: c.within,
		path: r.place(placeKey{outer: c.path, in: c.in, fn: fn}), scope: r.place(placeKey{outer: c.scope, in: c.in, fn: fn}),
	}
	declared := len(fn.Params) - fn.Free
	f.args = make([]*value.Value, len(fn.Params))
	copy(f.args[:declared], c.args)
	copy(f.args[declared:], captured)
	for i, arg := range f.args {
		if arg == nil {
			f.args[i] = r.part(r.Make(value.Term{Form: value.Unknown, N: f.scope}), i, fn.Params[i].Kind)
		} else if r.cameWithoutError(s, arg) {
			r.assume(s, r.Equal(arg, r.Nil), false)
		}
	}
	if fn != r.root.fn && (fn.Has(flow.Test) || !r.root.fn.Has(flow.Test)) {
		r.inlined[fn] = r.inlined[fn] || !fn.Has(flow.Closure) || encloses(r.root.fn, fn) || r.root.fn.Has(flow.Closure)
	}
	out := r.execute(f, s)
	if r.steps >= deadline {
		r.noteSkipped(fn)
	}
	return out
}

// cameWithoutError reports whether a library returned v beside a nil error, and the path has not tested v itself.
// By convention v is then not nil, whatever a callee does for other callers that pass nil.
func (r *run) cameWithoutError(s *state, v *value.Value) bool {
	if v.Form != value.Part || v.N != 0 || v.A.Form != value.Result || r.Program.PackageOf(v.A.Name) != nil {
		return false
	}
	err := r.Find(value.Term{Form: value.Part, N: 1, A: v.A})
	if err == nil || err.Kind != flow.Error || !v.Kind.Carries() && v.Kind != flow.Ref {
		return false
	}
	succeeded, known := r.isNil(s, err)
	_, tested := r.isNil(s, v)
	return known && succeeded && !tested
}

type memoKey struct {
	fn        *flow.Func
	top       *flow.Instr
	goroutine *goroutine
	args      *value.Value
	resources uint64
}

var memoSeed = maphash.MakeSeed()

// memoKey is the same for calls that can show the same. Each call that the root makes has its own findings.
func (r *run) memoKey(s *state, c call, fn *flow.Func) memoKey {
	top := c.site
	for top.caller.frame != nil && !encloses(r.root.fn, top.fn) {
		top = top.caller
	}
	var hash maphash.Hash
	hash.SetSeed(memoSeed)
	for _, h := range s.holds {
		maphash.WriteComparable(&hash, h)
	}
	for _, a := range s.attempts {
		maphash.WriteComparable(&hash, a)
	}
	for _, tx := range s.txs {
		maphash.WriteComparable(&hash, tx)
	}
	for _, g := range s.running {
		maphash.WriteComparable(&hash, g)
	}
	args := r.Empty
	for _, arg := range c.args {
		related := slices.ContainsFunc(s.holds, func(h hold) bool { return h.distributed || h.id.Root() == arg.Root() })
		if !related && len(s.txs) == 0 && !r.significant(arg) {
			arg = r.Nil
		}
		args = r.Append(args, arg)
	}
	return memoKey{fn, top.in, c.within.goroutine, args, hash.Sum64()}
}
