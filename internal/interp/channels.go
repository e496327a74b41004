package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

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
	r.noteKeeper(s, v, ch)
	r.publish(s, v, nil, escapeStored)
	r.answer(s, at, meeting{ch, waitToReceive})
	if g := at.within.goroutine; g != nil {
		g.results = addNew(g.results, ch)
	}
	if alone {
		s.sentAt = r.tick()
		r.await(s, at, meeting{ch, waitToSend})
		if len(s.holds) > 0 && len(r.loops) > 0 {
			r.note(s, noteSent, ch, r.True)
		}
	}
}

// noteKeeper is told that v is stored in a shared place, or sent on a channel.
func (r *run) noteKeeper(s *state, v, keeper *value.Value) {
	if v.Form == value.Some {
		v = v.A
	}
	if v = v.Unbox(); v.Form == value.Alloc && slices.ContainsFunc(v.Cells, func(cell *value.Value) bool { return cell.Kind == flow.Chan }) {
		if field := location(keeper); field != nil {
			keeper = field
		}
		r.note(s, noteKeeper, v, keeper)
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
		r.noteEnded(s, ch.A)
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
