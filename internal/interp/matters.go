package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// mostHolds is how many locks may be held before balanced callees are passed over.
const mostHolds = 12

// matters reports whether following a callee can show what its summary does not.
func (r *run) matters(s *state, c call, fn *flow.Func, summary *Summary) bool {
	affordable := r.canAfford(s, c, summary)
	switch {
	case fn.Has(flow.Closure):
		return affordable || fn.Effects&(flow.Locks|flow.Unlocks|flow.Transacts) != 0 || fn.Effects&flow.Dynamic != 0 && c.within.guesses <= mostGuesses
	case summary == nil:
		return affordable && s.hasResources()
	case r.mustFollow(s, c, fn, summary):
		return true
	case fn.Effects == 0:
		buildsKey := slices.Contains(fn.Results, flow.Text) && r.steps < r.budget/2 && c.depth < deepestFrame/2
		return c.isUsed() && (affordable || buildsKey) && r.mayTell(s, c, fn)
	case summary.Heavy && len(s.txs) == 0 && !slices.ContainsFunc(s.holds, func(h hold) bool { return h.distributed }):
		return affordable && (r.mayRetake(s, c, summary) || len(s.holds) > 0 && summary.Did&(flow.Locks|flow.Unlocks) != 0)
	}
	return affordable && (r.gainsFromCaller(c, summary) || summary.Did&r.relevant(s, c) != 0 ||
		r.dependsOnHolds(s, c, fn, summary) || r.keepsBooks(s, c, fn))
}

func (c *call) isUsed() bool { return !c.in.Has(flow.Unused) || c.indirect }

func isSmall(fn *flow.Func) bool { return len(fn.LastUse) < informingSteps }

// canAfford reports whether the run has budget left for callees that it need not follow.
func (r *run) canAfford(s *state, c call, summary *Summary) bool {
	// A path that has held nothing for long gains little from detail.
	if s.isBusy() || len(s.running) > 0 || c.within.goroutine != nil && c.within.goroutine.watched {
		r.busyAt = r.steps
	}
	idle := r.steps > r.busyAt+idleSteps+2*len(r.root.fn.LastUse) && (summary == nil || summary.Did&flow.Locks == 0 && !summary.Open)
	return r.steps < c.deadline && len(s.holds) <= mostHolds && !idle
}

// mustFollow reports whether passing over a callee would leave the path wrong about what it holds.
func (r *run) mustFollow(s *state, c call, fn *flow.Func, summary *Summary) bool {
	return summary.Open || r.mayEnd(s, c, fn, summary) || r.judgesOutcome(s, c, fn) ||
		slices.ContainsFunc(argsIn(summary.Needs, c.args), isFunc) ||
		summary.Did&flow.Exits != 0 && s.isBusy() && len(fn.Blocks) == 1
}

// gainsFromCaller reports whether a callee and its caller know more together than each by itself.
func (r *run) gainsFromCaller(c call, summary *Summary) bool {
	return summary.Informs && c.isUsed() || summary.Eager || summary.Tries && len(r.loops) > 0 ||
		slices.ContainsFunc(argsIn(summary.Needs, c.args), func(arg *value.Value) bool {
			return r.significant(arg) || arg.Is(value.Int, value.Duration) || arg.Kind == flow.Chan
		})
}

// dependsOnHolds reports whether the classes that a callee takes are not all that its caller needs to know of them.
func (r *run) dependsOnHolds(s *state, c call, fn *flow.Func, summary *Summary) bool {
	if len(summary.Takes) == 0 {
		return false
	}
	mayBeSwitchedOff := (len(s.holds) > 0 || isSmall(fn)) && containsValue(c.args, value.Bool)
	return mayBeSwitchedOff || r.mayRetake(s, c, summary) || summary.Did&flow.Stores != 0 && r.passesHeld(s, c)
}

// keepsBooks reports whether a callee only notes a key or a handle in an object of this run, or flips a flag.
func (r *run) keepsBooks(s *state, c call, fn *flow.Func) bool {
	return fn.Effects == flow.Stores && (c.method && r.isPrivate(s, c.args[0]) && slices.ContainsFunc(c.explicit(), r.significant) ||
		len(fn.Blocks) == 1 && s.isBusy() && slices.Contains(fn.Results, flow.Bool))
}

// judgesOutcome reports whether a small function is handed an error, or a variable, on which what is held may depend.
func (r *run) judgesOutcome(s *state, c call, fn *flow.Func) bool {
	if !s.isBusy() || len(fn.LastUse) > informingSteps/2 || r.steps > r.budget/2 {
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
	return len(fn.Blocks) == 1 || s.isBusy() && containsValue(c.args, value.Nil, value.Bool, value.Int, value.Alloc)
}

// mayEnd reports whether a callee may end something of its caller's that its own analysis could not see.
func (r *run) mayEnd(s *state, c call, fn *flow.Func, summary *Summary) bool {
	mayRelease := func(h hold) bool { return r.mayDelete(c, fn, summary, h.acquisition) }
	return summary.Did&flow.Transacts != 0 && len(s.txs) > 0 && containsValue(c.args, value.Tx, value.Derived, value.Session) ||
		slices.ContainsFunc(s.holds, mayRelease) || c.within.goroutine != nil && slices.ContainsFunc(c.within.goroutine.inherited, mayRelease) ||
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
			slices.ContainsFunc(c.args, func(arg *value.Value) bool {
				return arg.Variable() == owner || isNear(owner, arg.Unbox().Variable()) || arg.Kind == flow.Chan
			}) {
			effects |= flow.Waits
		}
	}
	if r.root.fn.Effects&flow.Waits != 0 {
		effects |= flow.Enlists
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
	if effects&^flow.Enlists != 0 && containsValue(c.args, value.Tx, value.Derived, value.Lock, value.Unlock, value.Closure) {
		effects |= flow.Stores
	}
	return effects
}
