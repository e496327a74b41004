package interp

import (
	"math"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// A loop is one execution of a loop. It runs with concrete values for as long
// as that tells something new, and then once more with its counters unknown.
type loop struct {
	frame       *frame
	outer       *loop
	id          int64
	header, end int32
	firstReg    flow.Reg

	round             int
	began, roundBegan int32
	// extended says that the final round is repeated.
	final, extended, over bool
	// counted says that constants decided, this round, whether to go on.
	counted bool
	// bounded says that they did in the first round.
	bounded bool
	// batches says that a number decides, within a round, what is done.
	batches bool
	// listed says that the round took a significant element from a known list.
	listed bool
	// some is the list of unknown length whose typical element the loop works on.
	some *value.Value
	// testsEnd says that the latest way out was not taken because of an error or a select.
	testsEnd bool

	exits  []loopExit
	freed  []*acquisition
	joined []*goroutine
}

type loopExit struct {
	*state
	to        int32
	exhausted bool
}

func (l *loop) contains(block int32) bool { return l.header <= block && block < l.end }

func (r *run) runLoop(f *frame, header int32) {
	states := r.gather(f, header)
	if len(states) == 0 {
		return
	}
	l := &loop{
		frame: f, outer: f.loop, header: header, end: f.fn.Blocks[header].LoopEnd, firstReg: firstReg(f.fn, header),
		id: r.place(placeKey{outer: f.path, n: int64(header), fn: f.fn}), began: r.tick(),
	}
	scope := f.scope
	f.loop, r.loops = l, append(r.loops, l)
	for ; len(states) > 0; l.round++ {
		before := make([]*state, len(states))
		for i, s := range states {
			before[i] = s.fork()
		}
		f.scope = r.place(placeKey{outer: scope, n: int64(header)<<8 | int64(l.round+1), fn: f.fn})
		l.roundBegan, l.counted, l.listed = r.tick(), false, false
		f.inbox[header] = states
		r.runBlock(f, header)
		r.runBlocks(f, header+1, l.end)
		states, l.bounded = r.gather(f, header), l.bounded || l.round == 0 && l.counted
		r.noteRoundLeaks(l, before, states)
		retrying := r.goRound(l, states)
		if l.final && (l.extended || !endsMore(before, states)) {
			break
		}
		if l.extended = l.final; !l.final && !retrying && !r.stillTells(l, before, states) {
			l.final = true
			for _, s := range states {
				r.widen(l, before[0], s)
			}
		}
	}
	f.loop, f.scope, r.loops, l.over = l.outer, scope, r.loops[:len(r.loops)-1], true
	for _, e := range l.exits {
		r.finishLoop(l, e)
		if l.outer != nil {
			l.outer.testsEnd = false
		}
		r.deliver(e.state, f, e.to)
	}
	l.exits = nil
}

func firstReg(fn *flow.Func, from int32) flow.Reg {
	for _, b := range fn.Blocks[from:] {
		if len(b.Params) > 0 {
			return b.Params[0]
		}
		if len(b.Instrs) > 0 {
			return b.Instrs[0].Dst
		}
	}
	return math.MaxInt32
}

// stillTells reports whether another round with concrete values can show something new.
func (r *run) stillTells(l *loop, before, after []*state) bool {
	const fewestRounds, mostRounds = 8, 64
	if !l.counted || l.round >= min(max(fewestRounds, r.MaxKeys+2), mostRounds) {
		return false
	}
	return l.listed || slices.ContainsFunc(after, func(s *state) bool {
		grown := slices.ContainsFunc(l.frame.fn.Blocks[l.header].Params, func(reg flow.Reg) bool {
			now := s.get(reg)
			return now.Is(value.List) && now != before[0].get(reg) && r.significant(now)
		})
		return grown || !slices.ContainsFunc(before, func(b *state) bool { return b.equal(&s.resources) })
	})
}

// endsMore reports whether a round has ended a transaction in a way that the next round has not been seen to meet.
func endsMore(before, after []*state) bool {
	return slices.ContainsFunc(after, func(s *state) bool {
		return slices.ContainsFunc(s.txs, func(tx txState) bool {
			return tx.ended != 0 && !slices.ContainsFunc(before, func(b *state) bool { return b.tx(tx.handle) == nil || b.tx(tx.handle).ended != 0 })
		})
	})
}

// widen forgets the counters and lengths that the last round changed.
func (r *run) widen(l *loop, before, s *state) {
	blur := func(old, now, slot *value.Value) *value.Value {
		if old == now || old == nil {
			return now
		}
		place := r.place(placeKey{outer: l.frame.scope, n: -int64(slot.ID())})
		switch now.Form {
		case value.List:
			if now.N > 0 {
				return r.Make(value.Term{Form: value.Some, A: now.B, N: place})
			}
		case value.Int, value.Duration, value.Arith:
			unknown := r.Make(value.Term{Form: value.Unknown, N: place})
			if now.Form == value.Int && old.Form == value.Int && now.N > old.N {
				r.note(s, noteAtLeast, unknown, now)
			}
			return unknown
		}
		return now
	}
	for i, reg := range s.regs {
		if reg.reg >= l.firstReg {
			s.regs[i].value = blur(before.get(reg.reg), reg.value, r.Int(int64(reg.reg)))
		}
	}
	_, keys := r.Diverge(before.env, s.env)
	r.steps += s.env.Cost(len(keys)) / 4
	for _, key := range keys {
		if now := s.env.Get(key); now != nil && isCell(key) {
			if blurred := blur(r.load(before, key, key.Kind), now, key); blurred != now {
				r.bind(s, key, blurred)
			}
		}
	}
}

// finishLoop takes it that a loop which frees or joins some of what an earlier loop started does so for all of it.
func (r *run) finishLoop(l *loop, e loopExit) {
	for i := len(e.holds) - 1; i >= 0; i-- {
		h := e.holds[i]
		freedHere := func(a *acquisition) bool { return r.along(a.site) == r.along(h.site) }
		if h.loop != nil && h.loop.over && h.since < l.began && slices.ContainsFunc(l.freed, freedHere) {
			r.free(e.state, i, l.freed[slices.IndexFunc(l.freed, freedHere)].releasedAt)
		}
	}
	if e.exhausted {
		e.running = slices.DeleteFunc(e.running, func(g *goroutine) bool { return slices.Contains(l.joined, g) })
	}
	r.leaveRetry(l, e.state)
}
