package interp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/value"
)

// A meeting is something that one goroutine waits for and another answers.
type meeting struct {
	on   *value.Value
	wait waitKind
}

type waitKind uint8

const (
	waitGroup waitKind = iota // also a condition variable
	waitToReceive
	waitToSend
)

// meetings gathers the waits and answers of a whole package.
type meetings map[meetingID]*meetingLog

type meetingID struct {
	class string
	wait  waitKind
}

type meetingLog struct {
	waits   []lockedWait
	answers map[source.Pos]*answerSite
}

type lockedWait struct {
	observe.Stall
	fn   *flow.Func
	lock string
	// needsAll says that the wait ends only when every goroutine has answered.
	needsAll bool
	// found lists the flags that the waiter has tested under the lock.
	found []flag
	// mayBeReady says that the answer may have been left in a buffer before the lock was taken.
	mayBeReady bool
}

// An answerSite lists the locks that some path takes before it answers there.
type answerSite struct {
	fn    *flow.Func
	needs map[string]need
}

type need struct {
	at           source.Pos
	shared, held bool
	// sets lists the flags that the path sets once it has the lock.
	sets []flag
}

// A flag is the value of a boolean field.
type flag struct {
	field string
	value bool
}

func (r *run) flagsSet(s *state, after int32) (flags []flag) {
	for stored := range s.env.After(after) {
		if stored.Key.Form == value.Field && stored.Value != nil && stored.Value.Kind == flow.Bool {
			if holds, known, _ := r.truth(s, stored.Value); known {
				flags = append(flags, flag{stored.Key.Name, holds})
			}
		}
	}
	return flags
}

func (r *run) flagsFound(s *state, after int32) (flags []flag) {
	for fact := range s.env.After(after) {
		if read := fact.Key; read.Form == value.Load && read.N == 0 && read.A.Form == value.Field && fact.Value != nil {
			flags = append(flags, flag{read.A.Name, fact.Value == r.True})
		}
	}
	return flags
}

func (m meetings) at(id meetingID) *meetingLog {
	if m[id] == nil {
		m[id] = &meetingLog{answers: map[source.Pos]*answerSite{}}
	}
	return m[id]
}

func (r *run) answer(s *state, at site, m meeting) {
	for g := at.within.goroutine; g != nil; g = g.outer {
		g.signals = addNew(g.signals, m.on)
	}
	r.noteDelivery(s, at)
	places := r.meetingPlaces(s, m.on)
	if len(places) == 0 {
		r.depend(m.on)
	}
	for _, place := range places {
		if r.root.fn.Has(flow.Test) && place.owner != nil {
			continue
		}
		if place.owner != nil && place.owner.Root().Is(value.Unknown, value.Part) && r.root.fn.Has(flow.Method) &&
			r.root.fn.Params[0].Type != flow.Owner(place.class) { // a request that the receiver's loop was sent
			place.owner = r.root.args[0]
		}
		answers := r.meetings.at(meetingID{place.class, m.wait}).answers
		if answers[at.pos()] == nil {
			answers[at.pos()] = &answerSite{at.fn, map[string]need{}}
		}
		// Nobody can be waiting for this answer before the path has made it due.
		due := r.noted(s, noteEnlisted, m.on)
		for _, t := range s.took {
			lock := r.lockAt(t.acquisition, place)
			if lock == "" || t.try {
				continue
			}
			if held := r.holding(s, t.lockRef) >= 0; held || due == nil || t.time > due.Time {
				answers[at.pos()].needs[lock] = need{r.takenAt(t.acquisition).pos(), t.shared, held, r.flagsSet(s, t.time)}
			}
		}
	}
}

// signal is an answer that is given once.
func (r *run) signal(s *state, at site, m meeting) {
	if at.within.goroutine != nil && len(r.loops) == 0 {
		s.signalled = addNew(slices.Clip(s.signalled), m.on)
	}
	r.answer(s, at, m)
}

func (r *run) await(s *state, at site, m meeting) {
	r.waited(s, at, m.on)
	r.noteLockedWait(s, at, m, -1)
}

func (r *run) awaitCond(s *state, at site, cond *value.Value) {
	r.waited(s, at, cond)
	own := r.holding(s, r.local(s, r.loadField(s, cond, model.CondLock, flow.Interface)))
	isKnown := own >= 0
	if !isKnown {
		own = len(s.holds) - 1
	}
	if own < 0 {
		return
	}
	r.noteLockedWait(s, at, meeting{cond, waitGroup}, own)
	if own < len(s.holds)-1 && isKnown { // it takes its lock back under those that were taken since
		rest := s.fork()
		rest.holds = slices.Delete(rest.holds, own, own+1)
		r.noteNestings(rest, r.acquisitionAt(s, at, s.holds[own].lockRef))
	}
}

// noteLockedWait logs a wait with locks held, but for the one at index released.
func (r *run) noteLockedWait(s *state, at site, m meeting, released int) {
	if len(s.holds) == 0 || !r.isLocal(at.fn) || !r.isLocal(r.root.fn) {
		return
	}
	ch := r.only(s, m.on)
	buffered := m.wait != waitGroup && (ch.Form != value.Chan || ch.A != r.Int(0))
	for _, place := range r.meetingPlaces(s, m.on) {
		for i, h := range s.holds {
			lock := r.lockAt(h.acquisition, place)
			if i == released || lock == "" || !h.inForce() || r.root.fn.Has(flow.Test) && place.owner != nil ||
				buffered && m.wait == waitToSend && !r.fillsUp(s, m.on, ch, &h) ||
				!r.first(seenKey{what: place.class, a: h.acquisition, at: r.along(at)}) {
				continue
			}
			log := r.meetings.at(meetingID{place.class, m.wait})
			log.waits = append(log.waits, lockedWait{
				Stall: observe.Stall{Place: r.placeOf(h.site, at), Held: r.describe(h.acquisition, h.keys[0]), On: r.waitedFor(s, m.on, at.frame)},
				fn:    at.fn, lock: lock, needsAll: m.wait == waitGroup && released < 0, found: r.flagsFound(s, h.since),
				mayBeReady: buffered && m.wait == waitToReceive && place.owner != nil && m.on.Form != value.Chan,
			})
		}
	}
}

// smallBuffer is the greatest capacity that a loop of unknown length is taken to use up.
const smallBuffer = 64

// fillsUp reports whether a loop sends any number of values on one channel of small capacity without letting go of a lock.
func (r *run) fillsUp(s *state, on, made *value.Value, h *hold) bool {
	earlier := r.noted(s, noteSent, on)
	return made.Form == value.Chan && made.A.Form == value.Int && made.A.N <= smallBuffer && earlier != nil &&
		!slices.ContainsFunc(r.comparisons, func(cond *value.Value) bool { return r.Mentions(cond, on) }) &&
		slices.ContainsFunc(r.loops, func(l *loop) bool { return l.final && !l.bounded && h.since < l.began && l.began < earlier.Time })
}

func (r *run) waitedFor(s *state, on *value.Value, f *frame) string {
	if field := r.noted(s, noteField, on); field != nil && label(on, f) == "" {
		on = field.Value
	}
	if on.IsPath() {
		return cmp.Or(label(on, f), flow.Short(classOf(on)))
	}
	return cmp.Or(label(on, f), "a channel")
}

// blocks reports whether the waiter's lock can keep the other side from getting to its answer.
func (w *lockedWait) blocks(n need) bool {
	if n.at == w.Held.TakenAt {
		return false
	}
	if n.held {
		return !w.mayBeReady && (!n.shared || !w.Held.Shared)
	}
	// A flag that the other side sets under the lock shows that it is past that lock.
	return !slices.ContainsFunc(n.sets, func(set flag) bool { return slices.Contains(w.found, set) })
}

// logStalls passes on the waits that nobody can answer without the lock that the waiter holds.
func (p *interpreter) logStalls() {
	for _, log := range p.meetings {
		for _, wait := range log.waits {
			blocked, free := 0, 0
			for _, at := range slices.SortedFunc(maps.Keys(log.answers), source.Pos.Compare) {
				switch need, needs := log.answers[at].needs[wait.lock]; {
				case log.answers[at].fn == wait.fn && !wait.needsAll:
				case needs && wait.blocks(need):
					blocked++
					wait.NeededAt, wait.NeededShared = need.at, need.shared
				default:
					free++
				}
			}
			if blocked > 0 && (free == 0 || wait.needsAll) {
				p.log.Stalls = append(p.log.Stalls, wait.Stall)
			}
		}
	}
	slices.SortFunc(p.log.Stalls, func(a, b observe.Stall) int {
		return cmp.Or(a.At.Compare(b.At), a.Held.TakenAt.Compare(b.Held.TakenAt))
	})
}
