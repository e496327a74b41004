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
				if keeper := r.walksOverItself(s, h.acquisition, taken); keeper != "" && n.Relation == observe.Sibling {
					n.Relation, n.Among = observe.Same, flow.Short(keeper)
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
