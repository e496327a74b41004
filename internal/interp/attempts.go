package interp

import (
	"maps"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// An attempt is an acquire that failed on a path.
type attempt struct {
	attemptState
	since int32
	gap   gap
}

type attemptState struct {
	*acquisition
	err   *value.Value
	cause cause
	// examined says that the path has asked why it failed.
	examined bool
	// settled says that it failed inside a function that never returns with the lock.
	settled bool

	// origin is the first attempt of the streak, and count its length.
	origin *acquisition
	count  int
	// streak is the loop that the streak goes round, and crossed the one gone round since this attempt.
	streak, crossed int64
}

type cause uint8

const (
	causeUnknown cause = iota
	causeTaken
	causeBroken
)

// goesUnheeded reports whether carrying on after the attempt is a mistake rather than a choice.
func (a *attempt) goesUnheeded() bool {
	return !a.settled && (a.cause == causeTaken || a.cause == causeUnknown && !a.examined)
}

// fail returns the path on which an acquire fails. Earlier is the attempt that it repeats, if any.
func (r *run) fail(s *state, c call, earlier attempt, failed attemptState) *state {
	s = s.fork()
	failed.origin, failed.count = failed.acquisition, 1
	if earlier.acquisition != nil {
		failed.origin, failed.count, failed.streak = earlier.origin, earlier.count, earlier.streak
	}
	s.attempts = append(s.attempts, attempt{attemptState: failed, since: r.tick()})
	r.shape(s, c, func(kind flow.Kind) *value.Value {
		switch kind {
		case flow.Bool:
			return r.False
		case flow.Error:
			return failed.err
		case flow.Context:
			return nil
		}
		return r.Nil
	})
	return s
}

// examine notes that a path has learnt something of why an attempt failed.
func (r *run) examine(s *state, cond *value.Value, holds bool) {
	if cond.Form == value.Not {
		cond, holds = cond.A, !holds
	}
	if holds && cond.Kind == flow.Error && cond.B != r.Nil {
		s.matchedAt = r.tick()
	}
	for i := range s.attempts {
		a := &s.attempts[i]
		if a.cause != causeUnknown || !r.Mentions(cond, a.err) {
			continue
		}
		// That the context has not ended says nothing of the store.
		if !holds && r.namesVariable(cond, func(name string) bool { return flow.Owner(name) == "context" }) {
			continue
		}
		a.examined = true
		if holds && r.namesVariable(cond, model.MeansTaken) {
			a.cause = causeTaken
		}
	}
}

// namesVariable reports whether a condition uses a package's variable, such as a sentinel error, whose name matches.
func (r *run) namesVariable(cond *value.Value, matches func(name string) bool) bool {
	return r.Search(cond, func(v *value.Value) bool { return v.Form == value.Global && matches(v.Name) }) != nil
}

// releaseFailed deals with a release on a path where a matching acquire failed, and reports whether there was one.
func (r *run) releaseFailed(s *state, at site, matches func(*acquisition) bool) bool {
	for _, a := range slices.Backward(s.attempts) {
		if matches(a.acquisition) {
			if a.goesUnheeded() {
				r.noteUnchecked(a.acquisition, at, true)
			}
			return true
		}
	}
	return false
}

func (r *run) noteUnchecked(a *acquisition, runs site, unlocks bool) {
	if r.root.fn.Has(flow.Test) || !r.first(seenKey{what: "unchecked", a: a}) {
		return
	}
	r.atEnd(func() { r.logUnchecked(a, runs, unlocks) }, a)
}

func (r *run) logUnchecked(a *acquisition, runs site, unlocks bool) {
	t := trailTo(a.site)
	r.log.Unchecked = append(r.log.Unchecked, observe.Unchecked{
		Place: t.place(r.owned(t, commonDepth(a.site, runs))), Lock: r.describe(a, a.keys[0]), RunsAt: r.usersCall(a.site, runs), Unlocks: unlocks,
	})
}

// noteWork compares the work done under each distributed lock with that done after failing to get it.
func (r *run) noteWork(s *state, at site) {
	if len(s.holds)+len(s.attempts) == 0 || slices.ContainsFunc(trailTo(at), func(at site) bool { return at.in.Has(flow.Defer) }) {
		return
	}
	add := func(work *map[int64]site) {
		if *work == nil {
			*work = map[int64]site{}
		}
		(*work)[r.along(at)] = at
	}
	for _, h := range s.holds {
		if h.distributed {
			add(&h.guardedWork)
		}
	}
	for _, failed := range s.attempts {
		a := failed.acquisition
		replaced := slices.ContainsFunc(s.holds, func(h hold) bool { return h.since > failed.since })
		outlived := trailTo(at)[commonDepth(a.site, at)].began > failed.since // it belongs to an earlier call
		if !a.distributed || !failed.goesUnheeded() || replaced || outlived || r.root.fn.Has(flow.Test) {
			continue
		}
		if a.bareWork == nil {
			r.atEnd(func() {
				for _, id := range slices.Sorted(maps.Keys(a.bareWork)) {
					if _, guarded := a.guardedWork[id]; guarded && a.releasedIn&(1<<min(commonDepth(a.site, a.bareWork[id]), 63)) != 0 &&
						r.first(seenKey{what: "unchecked", a: a}) {
						r.logUnchecked(a, a.bareWork[id], false)
					}
				}
			}, a)
		}
		add(&a.bareWork)
	}
}

// settleAttempts keeps of a frame's failed attempts those that its caller may overlook or retry.
func (r *run) settleAttempts(f *frame) {
	for i := range f.exits {
		e := &f.exits[i]
		tells := e.err(f.fn) != nil && e.err(f.fn) != r.Nil || slices.Contains(e.results, r.False) || f.fn.Has(flow.LoopBody)
		for j := range e.attempts {
			a := &e.attempts[j]
			if a.since < f.began {
				continue
			}
			if f.recursive {
				r.retryOf(a.origin, 0).ends = true
			}
			a.settled = a.settled || !slices.ContainsFunc(f.exits, func(other exit) bool {
				return slices.ContainsFunc(other.holds, func(h hold) bool { return h.in == a.in && h.id == a.id && h.since > f.began })
			})
			r.outcome.Tries = r.outcome.Tries || f == r.root && tells
		}
		e.attempts = slices.DeleteFunc(e.attempts, func(a attempt) bool {
			return a.since > f.began && (a.settled && !tells || !a.goesUnheeded() && len(r.loops) == 0 || a.handMade && a.depth-f.depth >= farthestClaim)
		})
	}
}
