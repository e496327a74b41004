package interp

import (
	"slices"
	"time"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// mostTries is the greatest cap that makes a retry harmless. A retry is followed one try further to see whether it has one.
const mostTries = 10

// A gap is what has happened on a path since an attempt failed.
type gap struct {
	pause *value.Value
	at    site
	// gentle says that the path paused for varying times, or waited for something that is not known to be a short pause.
	gentle bool
}

func (g *gap) absorb(other gap) {
	g.gentle = g.gentle || other.gentle || g.pause != nil && other.pause != nil && g.pause != other.pause
	if g.pause == nil {
		g.pause, g.at = other.pause, other.at
	}
}

func (a *attempt) absorb(other gap) { a.gap.absorb(other) }

// A retry gathers all paths on which one loop, or recursion, tries one lock again.
type retry struct {
	gap
	frame *frame
	// many says that some path made more than mostTries attempts.
	many bool
	ends bool
	// periodic says that the loop also goes round after it has had the lock.
	periodic bool
	// counters holds the undecided comparisons made between attempts.
	counters map[*flow.Instr][]*value.Value
}

func (t *retry) isCapped() bool {
	for _, conds := range t.counters {
		if len(conds) > 2 {
			return true
		}
	}
	return false
}

type retryKey struct {
	*acquisition
	loop int64
}

func (r *run) retryOf(a *acquisition, loop int64) *retry {
	found := r.retries[retryKey{a, loop}]
	if found == nil {
		found = &retry{}
		r.retries[retryKey{a, loop}] = found
	}
	return found
}

// isRetried reports whether a try is repeated until it wins, which makes it wait like any acquire.
func (a *acquisition) isRetried() bool {
	return !a.repeats && slices.ContainsFunc(a.retries, func(t *retry) bool { return !t.periodic })
}

// tryAgain takes from the path the failed attempt that an acquisition repeats, and returns it with its streak extended.
func (r *run) tryAgain(s *state, a *acquisition) attempt {
	i := slices.IndexFunc(s.attempts, func(earlier attempt) bool { return earlier.in == a.in && earlier.id == a.id })
	if i < 0 {
		return attempt{}
	}
	earlier := s.attempts[i]
	s.attempts = slices.Delete(s.attempts, i, i+1)
	if earlier.streak != earlier.crossed {
		earlier.streak, earlier.count = earlier.crossed, 1
	}
	t := r.retryOf(earlier.origin, earlier.streak)
	t.absorb(earlier.gap)
	for _, tried := range []*acquisition{a, earlier.origin} {
		if !slices.Contains(tried.retries, t) {
			tried.retries = append(tried.retries, t)
		}
	}
	if earlier.gap.pause != nil {
		r.depend(earlier.gap.pause)
	}
	if earlier.count = min(earlier.count+1, mostTries+1); earlier.count > mostTries && !t.many && t.frame != nil {
		t.many = true
		r.atEnd(func() { r.logRetry(earlier.origin, t) }, earlier.origin)
	}
	return earlier
}

func (r *run) logRetry(a *acquisition, t *retry) {
	if t.periodic || a.repeats {
		return
	}
	seen := observe.Retry{Lock: r.describe(a, a.keys[0]), Ends: t.ends || r.partial, Capped: t.isCapped()}
	switch {
	case t.gentle || !a.try:
		seen.Pace = observe.Gentle
	case t.pause == nil:
	case t.pause.Is(value.Duration, value.Int):
		seen.Pace, seen.Pause = observe.Fixed, time.Duration(t.pause.N)
	default:
		seen.Pace = observe.FixedUnknown
	}
	tries, depth := trailTo(a.site), min(t.frame.depth, a.depth)
	// A loop that is handed the attempt as a function serves other callers too.
	for depth > 0 && tries[depth].in.Op == flow.OpCallValue && containsValue(tries[depth].declared(), value.Closure) {
		depth--
	}
	seen.Place = tries.place(r.owned(tries, depth))
	if pauses := t.at; pauses.frame != nil && seen.Pace == observe.Fixed && pauses.fn == tries[depth].fn && r.owns(pauses.fn) {
		seen.Place = observe.Place{At: pauses.pos()}
	}
	if !r.root.fn.Has(flow.Test) || seen.At.InTest() {
		r.log.Retries = append(r.log.Retries, seen)
	}
}

func (r *run) noteGap(s *state, g gap) {
	for i := range s.attempts {
		s.attempts[i].gap.absorb(g)
	}
}

// pause notes a sleep of the given length, which is nil for merely yielding.
func (r *run) pause(s *state, at site, length *value.Value) {
	if length != nil && len(s.attempts) > 0 {
		r.noteGap(s, gap{pause: r.duration(s, length), at: at})
	}
}

// duration fills in the parts of a number that constructors set.
func (r *run) duration(s *state, v *value.Value) *value.Value {
	if known := r.setting(s, v); known.Is(value.Duration, value.Int) {
		return known
	}
	return v
}

// noteCounter spots a count of attempts that is compared with a limit which is not known.
func (r *run) noteCounter(s *state, at site, cond *value.Value) {
	if len(s.attempts) == 0 || !cond.Is(value.Less, value.Equal) || cond.A.Form == value.Part || cond.A.Form == value.Failure ||
		!cond.A.Is(value.Int, value.Arith) && !cond.B.Is(value.Int, value.Arith) {
		return
	}
	r.depend(cond)
	for _, a := range s.attempts {
		t := r.retryOf(a.origin, max(a.streak, a.crossed))
		if t.counters == nil {
			t.counters = map[*flow.Instr][]*value.Value{}
		}
		if !slices.Contains(t.counters[at.in], cond) {
			t.counters[at.in] = append(t.counters[at.in], cond)
		}
	}
}

// goRound is told of the states at a loop's back edge, and reports whether a retry needs another round.
func (r *run) goRound(l *loop, states []*state) (retrying bool) {
	for _, s := range states {
		for _, t := range s.took {
			if t.survives = true; t.time > max(l.roundBegan, s.matchedAt) && (t.try || t.distributed) && r.holding(s, t.lockRef) < 0 {
				r.retryOf(t.acquisition, l.id).periodic = true
			}
		}
	}
	for _, s := range states {
		s.attempts = slices.DeleteFunc(s.attempts, func(a attempt) bool { return l.began < a.since && a.since < l.roundBegan })
		for i := range s.attempts {
			if a := &s.attempts[i]; a.since > l.began {
				t := r.retryOf(a.origin, l.id)
				a.crossed, t.frame = l.id, l.frame
				canLeave := slices.ContainsFunc(l.exits, func(e loopExit) bool {
					return slices.ContainsFunc(e.attempts, func(other attempt) bool { return other.origin == a.origin })
				})
				harmless := canLeave && (t.gentle || !a.try || t.isCapped())
				retrying = retrying || a.count > l.round && a.count <= mostTries && !t.periodic && (l.round == 0 || !harmless)
			}
		}
	}
	return retrying
}

// leaveRetry is told of a path that leaves a loop.
func (r *run) leaveRetry(l *loop, s *state) {
	for i := range s.attempts {
		if a := &s.attempts[i]; a.since > l.began {
			r.retryOf(a.origin, l.id).ends = true
			a.count, a.streak, a.crossed = 1, 0, 0
		}
	}
}

// abandon is told of a path that panics or ends the process.
func (r *run) abandon(s *state) {
	for _, t := range s.took {
		t.dies = true
	}
	for _, a := range s.attempts {
		r.retryOf(a.origin, 0).ends = true
		for _, l := range r.loops {
			r.retryOf(a.origin, l.id).ends = true
		}
	}
}

// recurse is told of a call to a function that is already running active times.
// It reports whether the call is a retry, and whether that has been followed far enough.
func (r *run) recurse(s *state, outermost *frame, active int) (retrying, enough bool) {
	for _, a := range s.attempts {
		if a.since > outermost.began && a.count >= active {
			outermost.recursive, r.retryOf(a.origin, 0).frame = true, outermost
			return true, a.count > mostTries
		}
	}
	return false, false
}
