package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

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
