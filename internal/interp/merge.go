package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// mostVariants is how many paths with the same resources stay apart because they differ in a significant value.
const mostVariants = 4

// merge joins the states that hold the same resources. Place names the point where they meet.
func (r *run) merge(states []*state, place int64) []*state {
	if len(states) < 2 {
		return states
	}
	merged := states[:0]
next:
	for _, s := range states {
		var last *state
		variants := 0
		for _, m := range merged {
			if !m.equal(&s.resources) {
				continue
			}
			if r.absorb(m, s, place, false) {
				continue next
			}
			last = m
			variants++
		}
		switch {
		case variants >= mostVariants || variants > 0 && len(merged) >= mostStates/2:
			r.absorb(last, s, place, true)
		case len(merged) >= mostStates:
			r.partial = true
		default:
			merged = append(merged, s)
		}
	}
	return merged
}

// significant reports whether a value is worth keeping a path apart for.
func (r *run) significant(v *value.Value) bool {
	switch v.Form {
	case value.Bool, value.Closure, value.Once, value.Lock, value.Unlock, value.ReadView, value.Tries,
		value.Tx, value.Session, value.Reply, value.Cancel, value.Timer, value.Chan, value.Field, value.Global:
		return true
	case value.Int:
		return v.Name == chosenCase
	case value.Alloc:
		return v.Kind.Carries()
	case value.Box:
		return v.Kind != flow.Error && (v.Kind.Carries() || v.Kind == flow.Record || r.significant(v.A))
	case value.Derived, value.Some, value.Sorted:
		return r.significant(v.A)
	case value.Context:
		return v.B != nil && r.significant(v.B) || v.A != nil && r.significant(v.A)
	case value.Text, value.Concat:
		return v.Template() != ""
	case value.List:
		return slices.ContainsFunc(v.Elements(), r.significant)
	}
	return false
}

// clash reports whether joining two values would lose something significant.
func (r *run) clash(a, b *value.Value) bool {
	switch {
	case a == b:
		return false
	case a.Form == value.List && b.Form == value.List && a.N == b.N:
		return r.clash(a.B, b.B) || r.clash(a.A, b.A)
	case a.Form == value.Derived && b.Form == value.Derived:
		return r.clash(a.A, b.A)
	}
	return r.significant(a) || r.significant(b)
}

// absorb makes into cover other as well. Unless forced, it refuses where that would lose something significant.
func (r *run) absorb(into, other *state, place int64, force bool) bool {
	r.steps++
	if !force && slices.ContainsFunc(into.regs, func(reg register) bool {
		theirs := other.get(reg.reg)
		return theirs != nil && r.clash(reg.value, theirs)
	}) {
		return false
	}
	shared, keys := r.Diverge(into.env, other.env)
	r.steps += into.env.Cost(len(keys)) / 4
	if !force && slices.ContainsFunc(keys, func(key *value.Value) bool {
		mine, theirs := into.env.Get(key), other.env.Get(key)
		return (isCell(key) || key.Decisive) && mine != nil && theirs != nil && r.clash(mine, theirs)
	}) {
		return false
	}

	j := joiner{run: r, a: into, b: other, env: shared, point: place}
	for _, key := range slices.Backward(keys) {
		j.binding(key)
	}
	for _, key := range keys {
		if isCell(key) && into.env.Binding(key) != other.env.Binding(key) {
			j.cell(key)
		}
	}
	regs := into.regs[:0]
	for _, reg := range into.regs {
		if theirs := other.get(reg.reg); theirs != nil {
			regs = append(regs, register{reg.reg, j.join(reg.value, theirs, r.Int(int64(reg.reg)))})
		}
	}
	for i, d := range into.defers {
		into.defers[i].args = j.join(d.args, other.defers[i].args, r.List(r.Int(int64(i))))
	}
	into.regs, into.env, into.matchedAt = regs, j.env, min(into.matchedAt, other.matchedAt)
	for _, t := range other.took {
		into.noteTaking(t)
	}
	for i := range into.holds {
		into.holds[i].absorb(&other.holds[i])
	}
	for i := range into.attempts {
		into.attempts[i].absorb(other.attempts[i].gap)
	}
	for i := range into.txs {
		into.txs[i].wrote = into.txs[i].wrote || other.txs[i].wrote
	}
	return true
}

func isCell(key *value.Value) bool {
	return key.Is(value.Alloc, value.Field, value.Index, value.Global) || key.Form == value.Param && key.Kind != flow.Bool
}

// A joiner builds the environment that covers two states.
type joiner struct {
	*run
	a, b  *state
	env   *value.Env
	point int64
}

// binding keeps a fact that both sides have, and a warning that either has.
func (j *joiner) binding(key *value.Value) {
	mine, theirs := j.a.env.Binding(key), j.b.env.Binding(key)
	warning := key.Form == value.Note && (key.Name == noteMade || key.Name == notePublished || key.Name == noteClobbered || key.Name == noteSorted)
	if warning && mine == nil {
		mine = theirs
	} else if warning && theirs == nil {
		theirs = mine
	}
	if mine != nil && theirs != nil && (warning || mine.Value == theirs.Value) {
		j.env = j.env.Bind(key, mine.Value, max(mine.Time, theirs.Time))
	} else if j.env.Binding(key) != nil {
		j.env = j.env.Bind(key, nil, 0)
	}
}

func (j *joiner) cell(addr *value.Value) {
	if variable := addr.Variable(); variable.Form == value.Alloc {
		// A variable made on one side only keeps its contents.
		mine, theirs := j.a.env.Binding(addr), j.b.env.Binding(addr)
		if j.noted(j.a, noteMade, variable) == nil || j.noted(j.b, noteMade, variable) == nil {
			if mine == nil {
				mine = theirs
			}
			if mine != nil {
				j.env = j.env.Bind(addr, mine.Value, mine.Time)
			}
			return
		}
	}
	mine, theirs := j.load(j.a, addr, addr.Kind), j.load(j.b, addr, addr.Kind)
	if mine == theirs && j.env.Get(addr) == mine {
		return
	}
	joined := j.join(mine, theirs, addr)
	j.env = j.env.Bind(addr, joined, j.tick())
}

// join returns a value that covers one from each side. Slot names what holds it.
func (j *joiner) join(a, b, slot *value.Value) *value.Value {
	if a == b {
		return a
	}
	if a.Form == value.List && b.Form == value.List && a.N == b.N {
		return j.Append(j.join(a.A, b.A, slot), j.join(a.B, b.B, j.List(slot, j.Int(a.N))))
	}
	if a.Form == value.List && b.Form == value.List && j.significant(a) && j.significant(b) {
		return slices.MaxFunc([]*value.Value{a, b}, func(x, y *value.Value) int { return int(x.N - y.N) })
	}
	for _, v := range []*value.Value{a, b} {
		isHandle := v.Is(value.Closure, value.Lock, value.Unlock, value.Tx, value.Derived, value.Context, value.Some)
		isWrapper := j.a.hasResources() && !slices.ContainsFunc(j.a.holds, func(h hold) bool { return !h.isKeyed() }) &&
			j.significant(v) && v.Unbox().Form == value.Alloc && (a.Unbox().In == b.Unbox().In || a == j.Nil || b == j.Nil)
		if isHandle || isWrapper {
			return v // losing a path does less harm than losing a handle
		}
		if v.Form == value.Load && v.Kind.Carries() && (a == j.Nil || b == j.Nil) {
			j.env = j.env.Bind(j.Equal(v, j.Nil), nil, 0)
			return v
		}
	}
	joined := j.Make(value.Term{Form: value.Unknown, N: j.place(placeKey{outer: j.point, n: int64(slot.ID())})})
	joined.Kind = max(a.Kind, b.Kind)
	keep := func(fact, mine, theirs *value.Value) {
		holdsA, knownA, _ := j.truth(j.a, mine)
		holdsB, knownB, _ := j.truth(j.b, theirs)
		if knownA && knownB && holdsA == holdsB {
			j.env = j.env.Bind(fact, j.Bool(holdsA), j.tick())
		} else if j.env.Binding(fact) != nil {
			j.env = j.env.Bind(fact, nil, 0)
		}
	}
	switch {
	case a.Form == value.Int || b.Form == value.Int:
		zero := j.Int(0)
		keep(j.Less(zero, joined), j.Less(zero, a), j.Less(zero, b))
	case a.Is(value.Bool, value.Not, value.Equal, value.Less) || b.Form == value.Bool || joined.Kind == flow.Bool:
		keep(joined, a, b)
	default:
		keep(j.Equal(joined, j.Nil), j.Equal(a, j.Nil), j.Equal(b, j.Nil))
	}
	return joined
}
