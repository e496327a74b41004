package interp

import (
	"cmp"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/value"
)

// A nesting waits for the end of the package, when it is known how its root is called.
type nesting struct {
	observe.Nesting
	root *flow.Func
	// alone says that the root itself takes both locks, with nothing known of its arguments.
	alone bool
	// registers says that the held lock's object is only being added to what the taken lock guards.
	registers bool
	kept      *leak
	// deepest is the depth of the innermost frame that may be blamed.
	deepest int
}

// noteNestings logs each pair of a held key and a key that is about to be taken.
func (r *run) noteNestings(s *state, taken *acquisition) {
	for i := range s.holds {
		h := s.holds[i]
		if !h.inForce() || h.addsNothing() || h.restored && h.depth > 0 || taken.inside != nil && taken.inside.Without == h.keys[0].ID {
			continue
		}
		depth := commonDepth(h.site, taken.site)
		if depth < taken.depth && taken.inside == nil && r.isRemote(s, taken, max(h.since, trailTo(taken.site)[depth+1].began)) {
			continue
		}
		if r.isFarFetched(h.acquisition, taken, depth) {
			continue
		}
		var gates []order.Gate
		var gatesHash int64
		for j, other := range s.holds {
			for _, key := range other.keys {
				if j != i && key.ID != "" && other.inForce() {
					gates = append(gates, order.Gate{ID: key.ID, Shared: key.shared, Distributed: key.Distributed})
					gatesHash = gatesHash*31 + int64(key.value.ID())
				}
			}
		}
		private := !h.distributed && r.isPrivate(s, h.id) || !taken.distributed && r.isPrivate(s, taken.id)
		if h.acquisition == taken && taken.inside == nil && (taken.loop == nil || taken.loop.some == nil) {
			taken.repeats = true
			r.confirmRoundLeak(h.acquisition)
		}
		if !r.first(seenKey{what: "nesting", a: h.acquisition, b: taken, at: gatesHash, more: int64(r.Bool(private).ID())}) {
			continue
		}
		for _, heldKey := range h.keys {
			for _, takenKey := range taken.keys {
				heldKey := heldKey
				n := nesting{root: r.root.fn, kept: h.kept, deepest: r.repeatedAt(&h, taken)}
				n.Gates, n.Private = gates, private
				n.Relation = r.relate(s, i, heldKey, taken, takenKey)
				if collection := r.walksOverItself(h.acquisition, taken); collection != nil && n.Relation == observe.Sibling {
					n.Relation, n.Among = observe.Same, flow.Short(classOf(collection))
				} else if n.Relation == observe.Sibling && !h.distributed {
					heldKey, takenKey, n.Relation = generations(heldKey, takenKey)
				}
				unnamed := heldKey.ID == "" || takenKey.ID == ""
				if n.Relation == observe.Same || n.Relation == observe.InputOrdered || h.distributed && taken.distributed ||
					n.Relation == observe.Different && !unnamed && !private {
					r.logNesting(n, h.acquisition, heldKey, taken, takenKey)
				}
			}
		}
	}
}

// noteRegistration is told that v is added to a shared container. If that is an object whose lock is held,
// and which was looked for there first, whoever goes through the container under the newest lock cannot be waiting for that object yet.
func (r *run) noteRegistration(s *state, v *value.Value) {
	guard := s.holds[len(s.holds)-1]
	r.reach(s, v, func(part *value.Value) {
		for _, h := range s.holds[:len(s.holds)-1] {
			if !h.distributed && h.id.Variable() == part && r.lookedFor[part] {
				guard.registers = addNew(guard.registers, h.acquisition)
			}
		}
	})
}

// mostSettings is how many fields of an object may have to hold particular values for a callee to come to its lock.
// A path that needs more is as a rule one for another mode of that object, which the caller's own mode excludes.
const mostSettings = 2

// isRemote reports whether a lock is reached only by way of more than mostSettings such tests, made after a time.
func (r *run) isRemote(s *state, a *acquisition, after int32) bool {
	var fields []*value.Value
	for fact := range s.env.After(after) {
		tested := fact.Key
		if tested.Form == value.Equal && tested.B.Is(value.Int, value.Text) {
			tested = tested.A
		}
		if tested.Form == value.Load && tested.A.Form == value.Field && liesOn(a.id.Variable(), tested) && s.env.Binding(fact.Key) == fact {
			fields = addNew(fields, tested)
		}
	}
	return !a.distributed && len(fields) > mostSettings
}

// Each guess at a callee is possible by itself, but of their combinations few occur. These say how
// many may lie between two mutexes, and how many calls make a way so long that none may.
const mostGuesses, longWay = 3, 6

// isFarFetched reports whether the way to a mutex, from the frame at a depth that holds another, rests on too much guessing.
func (r *run) isFarFetched(held, taken *acquisition, depth int) bool {
	if held.isKeyed() || taken.isKeyed() {
		return false
	}
	trail := trailTo(taken.site)[depth:]
	for i, at := range trail[1:] {
		// A guess at a function that is running already is a layer on top of another instance.
		isLayer := func(outer site) bool { return outer.fn == at.fn && outer.within.guesses < at.within.guesses }
		if trail[i].in.Op != flow.OpCall && slices.ContainsFunc(trail[:i+1], isLayer) {
			return true
		}
	}
	guesses := taken.within.guesses - trail[0].within.guesses
	calls := len(slices.DeleteFunc(trail[1:], func(at site) bool { return at.fn.Has(flow.Closure) }))
	if taken.inside != nil {
		guesses, calls = guesses+taken.inside.Guesses, calls+len(taken.inside.Via)
	}
	return guesses > mostGuesses || guesses > 0 && calls >= longWay
}

// resumes reports whether a function takes back a lock after handing control to
// another goroutine by a send, which makes the two take turns as coroutines do.
func (r *run) resumes(s *state, taken *acquisition) bool {
	return s.sentAt > taken.began && slices.ContainsFunc(r.acquired, func(a *acquisition) bool {
		return a.id == taken.id && a.releasedAt.frame != nil && a.releasedAt.path == taken.path && a.depth < taken.depth
	})
}

func (r *run) logNesting(n nesting, held *acquisition, first heldKey, taken *acquisition, second heldKey) {
	for _, a := range []*acquisition{held, taken} {
		if a.id.Variable().Form == value.Param { // which field of its owner it is decides its class
			r.depend(a.id)
		}
	}
	if !r.root.fn.Has(flow.Entry) { // its callers may all hold an outer lock
		r.outcome.Did |= flow.Locks
	}
	r.atEnd(func() {
		// A lock that is taken only on the way to a panic is an assertion, or words the message.
		// One that another goroutine unlocks is a semaphore.
		if taken.dies && !taken.survives || n.Relation == observe.Same && slices.Contains(r.freedByOthers, taken.id) {
			return
		}
		t := trailTo(taken.site)
		depth := r.owned(t, min(r.blameTaking(held.site, taken), n.deepest))
		for n.Relation == observe.Different && depth > 0 && r.isGiven(t[depth].frame, held) && r.isGiven(t[depth].frame, taken) {
			depth--
		}
		for _, key := range []heldKey{first, second} {
			if !key.shared && key.ID != "" && !r.root.fn.Has(flow.Test) {
				r.written[key.ID] = true
			}
		}
		n.registers = slices.Contains(taken.registers, held)
		n.Place, n.alone = t.place(depth), commonDepth(held.site, taken.site) == 0
		n.Held, n.Taken = r.describe(held, first), r.describe(taken, second)
		if !held.distributed && !taken.distributed && first.ID == second.ID && label(first.value, t[depth].frame) != "" {
			n.Held.Label, n.Taken.Label = label(first.value, t[depth].frame), cmp.Or(label(second.value, t[depth].frame), n.Taken.Label)
		}
		if taken.inside != nil {
			n.Via, n.Through = shorten(append(n.Via, taken.inside.Via...)), append(n.Through, taken.inside.At)
		}
		for _, at := range t[depth:] {
			n.Through = append(n.Through, at.pos())
		}
		// A lock that is taken on first use only holds others up once, which a long way round says little about.
		if n.Relation == observe.Different && (held.isLazy() || taken.isLazy()) && len(n.Via) > nearTake {
			return
		}
		if !r.root.fn.Has(flow.Test) || n.At.InTest() && n.Relation != observe.InputOrdered && (!taken.distributed || n.Relation != observe.Same) {
			r.nestings = append(r.nestings, &n)
		}
	}, held, taken)
}

func (r *run) notePile(s *state, taken *acquisition) {
	keys, counted := len(taken.keys), []*acquisition{}
	for _, h := range s.holds {
		if h.distributed && h.inForce() && !h.uncounted && !h.addsNothing() && h.id != taken.id {
			counted = append(counted, h.acquisition)
			keys += len(h.keys)
		}
	}
	again := slices.ContainsFunc(counted, func(a *acquisition) bool { return a.in == taken.in }) &&
		slices.ContainsFunc(r.loops, func(l *loop) bool { return l.final })
	if keys <= r.MaxKeys || again || r.root.fn.Has(flow.Test) || !r.first(seenKey{what: "pile", a: taken, at: int64(keys)}) {
		return
	}
	r.atEnd(func() {
		pile, cause := observe.Pile{Keys: len(taken.keys), OneCall: len(taken.keys) > r.MaxKeys}, taken
		for _, a := range slices.Backward(counted) {
			if a.isLock() {
				pile.Keys, cause = pile.Keys+len(a.keys), a
			}
		}
		// The call that first passes the limit is the one to blame.
		if pile.Keys <= r.MaxKeys || pile.Keys-len(taken.keys) > r.MaxKeys && cause.in != taken.in {
			return
		}
		t := trailTo(taken.site)
		depth := r.blameTaking(cause.site, taken)
		if pile.OneCall || r.along(cause.site) == r.along(taken.site) {
			depth = r.takenAt(taken).depth
		}
		pile.Place = t.place(depth)
		r.log.Piles = append(r.log.Piles, pile)
	}, taken)
}

// logNestings passes on the nestings that hold for the way in which their roots are called.
func (p *interpreter) logNestings(reported map[leakID]bool) {
	reached := p.reachedUnlocked()
	p.log.Nestings = slices.Grow(p.log.Nestings, len(p.nestings))
	// A caller that passes over the callee sees the same place and less of it.
	type pair struct {
		at          source.Pos
		held, taken string
	}
	registers := map[pair]bool{}
	for _, n := range p.nestings {
		if n.registers {
			registers[pair{n.At, n.Held.ID, n.Taken.ID}] = true
		}
	}
	for _, n := range p.nestings {
		n.Private = n.Private || registers[pair{n.At, n.Held.ID, n.Taken.ID}]
		if !reached[n.root] || n.kept.isAmong(reported) || n.Relation == observe.InputOrdered && n.alone && p.ordered[n.At] {
			continue
		}
		p.log.Nestings = append(p.log.Nestings, n.Nesting)
	}
}

// reachedUnlocked returns the roots that may run as they were analysed, with nothing held.
// What the others do has been seen from their callers, under whatever those hold.
func (p *interpreter) reachedUnlocked() map[*flow.Func]bool {
	reached := map[*flow.Func]bool{}
	var queue []*flow.Func
	for _, fn := range p.roots {
		if fn.Has(flow.Entry) || !p.inlined[fn] || !p.isLocal(fn) {
			queue = append(queue, fn)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if fn := queue[0]; !reached[fn] {
			reached[fn] = true
			if !fn.Has(flow.Test) {
				queue = append(queue, p.skipped[fn]...)
			}
		}
	}
	return reached
}

// isLazy reports whether a lock guards an initialisation: a Once, or a mutex between two tests of one method's answer.
func (a *acquisition) isLazy() bool {
	if a.inside != nil {
		return a.inside.Lazy
	}
	if a.once || a.distributed {
		return a.once
	}
	// tested names the call whose answer decides, at the end of a block, whether to return at once.
	tested := func(b *flow.Block) string {
		n := len(b.Instrs)
		returns := func(e flow.Edge) bool {
			return !slices.ContainsFunc(a.fn.Blocks[e.To].Instrs, func(in flow.Instr) bool { return in.Op >= flow.OpCall && in.Op < flow.OpRunDefers }) &&
				len(a.fn.Blocks[e.To].Succs) == 0
		}
		if n < 2 || len(b.Succs) != 2 || b.Instrs[n-2].Op != flow.OpCall || b.Instrs[n-1].Args[0] != b.Instrs[n-2].Dst || !returns(b.Succs[0]) {
			return ""
		}
		return b.Instrs[n-2].Name
	}
	first := &a.fn.Blocks[0]
	if tested(first) == "" {
		return false
	}
	next := &a.fn.Blocks[first.Succs[1].To]
	return tested(next) == tested(first) && slices.ContainsFunc(next.Instrs, func(in flow.Instr) bool { return in.Line == a.in.Line })
}
