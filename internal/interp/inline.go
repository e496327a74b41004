package interp

import (
	"hash/maphash"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// mostHolds is how many locks may be held before balanced callees are passed over.
const mostHolds = 12

// enter calls a function whose graph is known.
func (r *run) enter(s *state, c call, fn *flow.Func, captured []*value.Value) []*state {
	active, nested := 0, 0
	var outermost *frame
	for f := c.frame; f != nil; f = f.caller.frame {
		if f.fn != fn {
			continue
		}
		nested++
		// A wrapper that is entered again with another callback does not recurse.
		if !slices.ContainsFunc(slices.Concat(c.args, captured), func(arg *value.Value) bool {
			return isFunc(arg) && !slices.Contains(f.args, arg)
		}) && slices.Equal(f.args[len(f.args)-fn.Free:], captured) {
			active, outermost = active+1, f
		}
	}
	if active > 0 {
		switch retrying, enough := r.recurse(s, outermost, active); {
		case enough:
			return nil
		case !retrying && (active > 1 || len(s.holds)+len(s.txs) == 0):
			return r.skip(s, c, fn)
		}
	} else if nested > max(longestPath, r.MaxKeys+1) || nested > 1 && len(s.holds)+len(s.txs) == 0 {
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
	if (active == 0 || summary != nil) && !r.matters(s, c, fn, summary) {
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

// matters reports whether following a callee can show what its summary does not.
func (r *run) matters(s *state, c call, fn *flow.Func, summary *Summary) bool {
	used, fresh := !c.in.Has(flow.Unused) || c.indirect, r.steps < c.deadline && len(s.holds) <= mostHolds
	// A root that has locked nothing yet gains little from detail.
	if len(r.acquired)+len(r.transactions) == 0 && r.steps > idleSteps+2*len(r.root.fn.LastUse) && (summary == nil || summary.Did&flow.Locks == 0) {
		fresh = false
	}
	switch {
	case fn.Has(flow.Closure):
		return fresh || fn.Effects&(flow.Locks|flow.Unlocks|flow.Transacts|flow.Dynamic) != 0
	case summary == nil:
		return fresh && len(s.holds)+len(s.txs) > 0
	case summary.Open, r.mayEnd(s, c, fn, summary):
		return true
	case r.judgesOutcome(s, c, fn):
		return true
	case fn.Effects == 0:
		return used && (fresh || slices.Contains(fn.Results, flow.Text) && r.steps < r.budget/2 && c.depth < deepestFrame/2) && r.mayTell(s, c, fn)
	}
	for _, arg := range argsIn(summary.Needs, c.args) {
		if isFunc(arg) || fresh && (r.significant(arg) || arg.Is(value.Int, value.Duration) || arg.Kind == flow.Chan) {
			return true
		}
	}
	return fresh && (summary.Informs && used || summary.Eager || summary.Tries && len(r.loops) > 0 ||
		summary.Did&r.relevant(s, c) != 0 || r.mayRetake(s, c, summary) ||
		len(summary.Takes) > 0 && summary.Did&flow.Stores != 0 && r.passesHeld(s, c) ||
		fn.Effects == flow.Stores && c.method && r.isPrivate(s, c.args[0]) && slices.ContainsFunc(c.explicit(), r.significant) ||
		fn.Effects == flow.Stores && len(fn.Blocks) == 1 && len(s.holds)+len(s.attempts)+len(s.txs) > 0 && slices.Contains(fn.Results, flow.Bool) ||
		// A flag may switch off some of what it takes.
		len(summary.Takes) > 0 && (len(s.holds) > 0 || len(fn.LastUse) < informingSteps) && containsValue(c.args, value.Bool))
}

// judgesOutcome reports whether a small function is handed an error, or a variable, on which what is held may depend.
func (r *run) judgesOutcome(s *state, c call, fn *flow.Func) bool {
	if len(s.holds)+len(s.attempts)+len(s.txs) == 0 || len(fn.LastUse) > informingSteps/2 || r.steps > r.budget/2 {
		return false
	}
	for i, arg := range c.args[:min(len(c.args), len(fn.Params))] {
		isOutcome := fn.Params[i].Kind == flow.Error && (arg == r.Nil || arg.Form == value.Failure) && !c.in.Has(flow.Unused)
		if isOutcome || arg.Form == value.Alloc && (arg.Kind == flow.Error || arg.Kind == flow.Bool || arg.Kind == flow.Ref) {
			return true
		}
	}
	return false
}

// passesHeld reports whether a call is given, other than as its receiver, an object whose lock is held.
func (r *run) passesHeld(s *state, c call) bool {
	return slices.ContainsFunc(s.holds, func(h hold) bool {
		return slices.ContainsFunc(c.explicit(), func(arg *value.Value) bool { return arg.Unbox() == h.id.Variable() })
	})
}

// argsIn returns the arguments whose bits are set.
func argsIn(bits uint64, args []*value.Value) (chosen []*value.Value) {
	for i, arg := range args[:min(len(args), 64)] {
		if bits&(1<<i) != 0 {
			chosen = append(chosen, arg)
		}
	}
	return chosen
}

// mayTell reports whether following a function with no effect may tell something of its results.
func (r *run) mayTell(s *state, c call, fn *flow.Func) bool {
	for _, kind := range fn.Results {
		switch kind {
		case flow.Text, flow.Duration, flow.Context, flow.Function, flow.Interface, flow.Chan, flow.Ref, flow.Object:
			return true
		}
	}
	busy := len(s.holds)+len(s.attempts)+len(s.txs) > 0
	return len(fn.Blocks) == 1 || busy && containsValue(c.args, value.Nil, value.Bool, value.Int, value.Alloc)
}

// mayEnd reports whether a callee may end something of its caller's that its own analysis could not see.
func (r *run) mayEnd(s *state, c call, fn *flow.Func, summary *Summary) bool {
	return summary.Did&flow.Transacts != 0 && len(s.txs) > 0 && containsValue(c.args, value.Tx, value.Derived, value.Session) ||
		slices.ContainsFunc(s.holds, func(h hold) bool { return r.mayDelete(c, fn, summary, h.acquisition) }) ||
		slices.ContainsFunc(s.attempts, func(a attempt) bool { return a.goesUnheeded() && r.mayDelete(c, fn, summary, a.acquisition) })
}

// relevant returns the effects of a callee that can concern what is held on a path.
func (r *run) relevant(s *state, c call) flow.Effect {
	const always = flow.Locks | flow.Unlocks | flow.Exits
	var effects flow.Effect
	for _, h := range s.holds {
		if !h.inForce() && !h.distributed {
			continue
		}
		effects |= always
		if h.distributed {
			effects |= flow.Starts
		} else if owner := h.id.Variable(); h.id.Root().Is(value.Global, value.Alloc) ||
			slices.ContainsFunc(c.args, func(arg *value.Value) bool { return arg.Variable() == owner || arg.Kind == flow.Chan }) {
			effects |= flow.Waits
		}
	}
	if len(s.txs) > 0 {
		effects |= always | flow.Starts | flow.Queries | flow.Transacts | flow.Works
	}
	if g := c.within.goroutine; g != nil && g.watched {
		effects |= always | flow.Queries | flow.Works | flow.Transacts | flow.Waits
	} else if g != nil && len(s.took) > 0 || len(s.running) > 0 {
		effects |= flow.Waits
	}
	if len(s.attempts) > 0 {
		if effects |= always; len(r.loops) > 0 {
			effects |= flow.Pauses | flow.Waits | flow.Works
		}
	}
	if len(s.holds) > 0 && r.mayFormatLocker(c.args) {
		effects |= flow.Formats
	}
	if effects != 0 && containsValue(c.args, value.Tx, value.Derived, value.Lock, value.Unlock, value.Closure) {
		effects |= flow.Stores
	}
	return effects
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
