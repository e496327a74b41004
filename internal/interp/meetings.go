package interp

import (
	"cmp"
	"fmt"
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
	buffered bool
}

// An answerSite lists the locks that some path takes before it answers there.
type answerSite struct {
	fn    *flow.Func
	needs map[string]need
}

type need struct {
	at           source.Pos
	shared, held bool
}

func (r *run) communicate(s *state, at site, args []*value.Value) []*state {
	r.outcome.Did |= flow.Waits
	switch at.in.Op {
	case flow.OpClose:
		r.signal(s, at, meeting{args[0], waitToReceive})
	case flow.OpSend:
		r.send(s, at, args[0], args[1], true)
	case flow.OpRecv:
		r.receive(s, at, args[0], true)
		s.result = r.unknown(at, nil)
	case flow.OpSelect:
		return r.choose(s, at, args)
	}
	return []*state{s}
}

// chosenCase marks the index of a select's case, which keeps paths apart until they have branched on it.
const chosenCase = "case"

func (r *run) choose(s *state, at site, args []*value.Value) []*state {
	var cases []int
	for i := range at.in.Name {
		if args[i].Form != value.Nil {
			cases = append(cases, i)
		}
	}
	if !at.in.Has(flow.Blocking) {
		cases = append(cases, -1)
	}
	return forEach(s, cases, func(s *state, i int) []*state {
		if i >= 0 && at.in.Name[i] == 'r' {
			r.receive(s, at, args[i], len(cases) == 1)
		} else if i >= 0 {
			sent := len(at.in.Name)
			for _, direction := range at.in.Name[:i] {
				if direction == 's' {
					sent++
				}
			}
			r.send(s, at, args[i], args[sent], len(cases) == 1)
		}
		s.result = r.List(r.Make(value.Term{Form: value.Int, Name: chosenCase, N: int64(i)}))
		return []*state{s}
	})
}

func (r *run) send(s *state, at site, ch, v *value.Value, alone bool) {
	r.publish(s, v, nil, escapeStored)
	r.answer(s, at, meeting{ch, waitToReceive})
	if g := at.within.goroutine; g != nil {
		g.results = addNew(g.results, ch)
	}
	if alone {
		s.sentAt = r.tick()
		r.await(s, at, meeting{ch, waitToSend})
	}
}

// receive takes from a channel. Alone says that the path has no other way on.
func (r *run) receive(s *state, at site, ch *value.Value, alone bool) {
	if len(s.attempts) > 0 && ch.Form == value.Load && ch.A.Form == value.Field {
		if timer := r.only(s, ch.A.A); timer.Form == value.Timer {
			ch = timer
		}
	}
	switch {
	case ch.Form == value.Done:
		s.holds = slices.DeleteFunc(s.holds, func(h hold) bool { return h.session == ch.A })
	case ch.Form == value.Timer:
		period := ch.A
		if reset := r.noted(s, notePeriod, ch); reset != nil {
			period = reset.Value
		}
		r.pause(s, at, period)
	case alone:
		r.answer(s, at, meeting{ch, waitToSend})
		r.await(s, at, meeting{ch, waitToReceive})
	default:
		r.answer(s, at, meeting{ch, waitToSend})
		r.waited(s, at, ch)
	}
}

func (r *run) waited(s *state, at site, on *value.Value) {
	r.noteGap(s, gap{gentle: true})
	r.join(s, on)
	if g := at.within.goroutine; g != nil {
		g.awaits = addNew(g.awaits, on)
	}
}

// meetingPlace names what goroutines meet at. Locks count there only if they belong to owner, unless that is nil.
func (r *run) meetingPlace(s *state, on *value.Value) (class string, owner *value.Value) {
	if where := r.noted(s, notePublished, on); where != nil && where.Value.Is(value.Field, value.Global) {
		on = where.Value
	}
	switch root := on.Root(); {
	case on.Is(value.Chan, value.Alloc, value.Cond, value.Part):
		return fmt.Sprint(r.root.fn.Name, "#", on.ID()), nil
	case root.Form == value.Global:
		return classOf(on), nil
	case on.Form == value.Load:
		return classOf(on), on.A.Variable()
	}
	return classOf(on), on.Variable()
}

// lockAt names a lock in a way that a wait and an answer can compare. It is empty if they cannot.
func (r *run) lockAt(a *acquisition, on, owner *value.Value) string {
	switch id := a.keys[0].ID; {
	case a.distributed || a.once || id == "":
	case a.id.Root().Form == value.Global, owner != nil && (a.id.Variable() == owner || a.id.Form == value.Load && a.id.A.Variable() == owner):
		return id
	case owner == nil && !on.IsPath() && on.Form != value.Global:
		return fmt.Sprint(id, a.id.Variable().ID())
	}
	return ""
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
	class, owner := r.meetingPlace(s, m.on)
	if class == "" {
		r.depend(m.on)
		return
	}
	if r.root.fn.Has(flow.Test) && owner != nil {
		return
	}
	answers := r.meetings.at(meetingID{class, m.wait}).answers
	if answers[at.pos()] == nil {
		answers[at.pos()] = &answerSite{at.fn, map[string]need{}}
	}
	for _, t := range s.took {
		if lock := r.lockAt(t.acquisition, m.on, owner); lock != "" && !t.try {
			taken := r.takenAt(t.acquisition)
			answers[at.pos()].needs[lock] = need{taken.pos(), t.shared, r.holding(s, t.lockRef) >= 0}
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
	if len(s.holds) == 0 {
		return
	}
	class, owner := r.meetingPlace(s, m.on)
	if class == "" || r.root.fn.Has(flow.Test) && owner != nil || !r.isLocal(at.fn) || !r.isLocal(r.root.fn) {
		return
	}
	ch := r.only(s, m.on)
	buffered := m.wait != waitGroup && (ch.Form != value.Chan || ch.A != r.Int(0))
	if buffered && m.wait == waitToSend {
		return
	}
	for i, h := range s.holds {
		lock := r.lockAt(h.acquisition, m.on, owner)
		if i == released || lock == "" || !h.inForce() || !r.first(seenKey{what: "wait", a: h.acquisition, at: r.along(at)}) {
			continue
		}
		log := r.meetings.at(meetingID{class, m.wait})
		log.waits = append(log.waits, lockedWait{
			Stall: observe.Stall{Place: r.placeOf(h.site, at), Held: r.describe(h.acquisition, h.keys[0]), On: cmp.Or(label(m.on, at.frame), "a channel")},
			fn:    at.fn, lock: lock, needsAll: m.wait == waitGroup && released < 0, buffered: buffered && owner != nil,
		})
	}
}

// logStalls passes on the waits that nobody can answer without the lock that the waiter holds.
func (p *interpreter) logStalls() {
	for _, log := range p.meetings {
		for _, wait := range log.waits {
			blocked, free := 0, 0
			for _, at := range slices.SortedFunc(maps.Keys(log.answers), source.Pos.Compare) {
				switch need, needs := log.answers[at].needs[wait.lock]; {
				case log.answers[at].fn == wait.fn && !wait.needsAll:
				case needs && (!need.shared || !wait.Held.Shared) && (!need.held || !wait.buffered) && need.at != wait.Held.TakenAt:
					blocked++
					wait.NeededAt = need.at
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
