package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// relate says how the key of the hold at index i and a key that is being taken stand to each other.
func (r *run) relate(s *state, i int, heldKey heldKey, taken *acquisition, takenKey heldKey) observe.Relation {
	held := s.holds[i].acquisition
	if held.distributed != taken.distributed {
		return observe.Different
	}
	if taken.inside != nil && heldKey.ID == takenKey.ID || heldKey.ID != takenKey.ID && (r.mayBeOneClass(heldKey, takenKey) || r.areApart(heldKey, takenKey)) {
		return observe.Sibling
	}
	inLoop := taken.loop != nil && r.along(held.site) == r.along(taken.site)
	var verdict orderVerdict
	switch {
	case heldKey.value == takenKey.value && (!inLoop || taken.loop.some == nil):
		return observe.Same
	case heldKey.ID != takenKey.ID || heldKey.ID == "":
		return observe.Different
	case inLoop && taken.loop.some.Is(value.Sorted):
		verdict = orderFixed
	case inLoop:
		verdict = r.loopOrder(takenKey.value, taken.distributed)
	default:
		verdict = r.pairOrder(heldKey.value, takenKey.value, taken.distributed)
	}
	if verdict == orderFixed && commonDepth(held.site, taken.site) > 0 && !r.root.fn.Has(flow.Test) {
		r.ordered[r.placeOf(held.site, taken.site).At] = true
	}
	gated := slices.ContainsFunc(s.holds[:i], func(h hold) bool {
		return h.inForce() && !h.shared && h.keys[0].ID != heldKey.ID && (h.distributed && h.id.Form == value.Text || !h.distributed && !taken.distributed)
	})
	if verdict != orderByInput || gated || heldKey.shared && takenKey.shared {
		return observe.Sibling
	}
	r.outcome.Eager = true
	return observe.InputOrdered
}

// generations gives two locks of one tree the roles of parent and child, where the second is reached from the
// first. Either order is safe by itself, but a walk down and a walk up make a cycle.
func generations(held, taken heldKey) (heldKey, heldKey, observe.Relation) {
	link := location(taken.value.Variable())
	if link == nil || link.Form != value.Field || link.A != held.value.Variable() {
		return held, taken, observe.Sibling
	}
	roles := []string{observe.Parent, observe.Child}
	if containsFold(flow.Last(link.Name), "parent") {
		slices.Reverse(roles)
	} else if !containsFold(flow.Last(link.Name), "child") {
		return held, taken, observe.Sibling
	}
	for i, key := range []*heldKey{&held, &taken} {
		key.ID, key.Name = key.ID+roles[i], key.Name+roles[i]
	}
	return held, taken, observe.Different
}

// mayBeOneClass reports whether two locks are the same field, and it is not known of one in which outer struct
// it lies, or the path has put the two in order.
func (r *run) mayBeOneClass(a, b heldKey) bool {
	leaf := func(v *value.Value) string {
		for v.Form == value.Field && v.In.Has(flow.Inner) {
			v = v.A
		}
		return v.Name
	}
	return !a.Distributed && a.value != b.value && a.ID != "" && b.ID != "" && (a.ID == leaf(b.value) || b.ID == leaf(a.value) ||
		leaf(a.value) == leaf(b.value) && a.value.Form == value.Field && r.compared(a.value.A, b.value.A))
}

func (r *run) compared(a, b *value.Value) bool {
	return slices.ContainsFunc(r.comparisons, func(cond *value.Value) bool { return r.Mentions(cond, a) && r.Mentions(cond, b) })
}

// areApart reports whether two locks lie in two objects of one type that a function was given, such as a source
// and a destination. The order in which one such object takes its own locks has no bearing on them.
func (r *run) areApart(a, b heldKey) bool {
	first, second := a.value.Variable(), b.value.Variable()
	return !a.Distributed && first != second && first.Form == value.Param && second.Form == value.Param && first != a.value && second != b.value &&
		r.root.fn.Params[first.N].Type == r.root.fn.Params[second.N].Type
}

type orderVerdict uint8

const (
	orderUnknown orderVerdict = iota
	orderFixed
	orderByInput
)

func (r *run) isReceiver(v *value.Value) bool {
	return v.Form == value.Param && v.N == 0 && r.root.fn.Has(flow.Method)
}

// isCaptured reports whether v is a variable that the root, a function literal, has captured.
func (r *run) isCaptured(v *value.Value) bool { return v.Form == value.Param && !r.isInput(v) }

func (r *run) isInput(v *value.Value) bool {
	root := v.Root()
	return root.Form == value.Param && int(root.N) < len(r.root.fn.Params)-r.root.fn.Free
}

// loopOrder judges the order in which a loop comes to its elements.
func (r *run) loopOrder(lock *value.Value, distributed bool) orderVerdict {
	step := r.Search(lock, func(v *value.Value) bool {
		return v.Is(value.Sorted, value.MapKey) || v.Form == value.Index && !v.In.Has(flow.Element) && v.A.Form != value.Sorted
	})
	switch {
	case step == nil || step.Form == value.Sorted:
		return orderFixed
	case step.Form == value.MapKey || step.A.Root().Form == value.MapKey,
		step.A.Form == value.Some && r.loopOrder(step.A.A, distributed) == orderByInput:
		return orderByInput
	case !r.isInput(step.A):
		return orderUnknown
	case r.isReceiver(step.A.Root()) || !distributed && location(step.A) != nil || r.stored(step.A).Ordered:
		return orderFixed
	}
	return orderByInput
}

// pairOrder judges who decides which of two locks of one kind comes first.
func (r *run) pairOrder(first, second *value.Value, distributed bool) orderVerdict {
	a, b := differing(first, second)
	if r.compared(a, b) || a.Form == value.Unknown || b.Form == value.Unknown || a.IsConst() || r.Mentions(a, b) || r.Mentions(b, a) {
		return orderFixed
	}
	if !r.isInput(a) || !r.isInput(b) {
		return orderUnknown
	}
	if !distributed && a.Root() == b.Root() && pathLength(a) != pathLength(b) { // one lies deeper in a structure
		return orderFixed
	}
	for _, v := range []*value.Value{a, b} {
		if v.Form == value.Field && r.stored(r.Of(value.Load, v)).Ordered && a.A == b.A {
			return orderFixed
		}
		param := r.root.fn.Params[v.Root().N]
		role := param.Name
		if v.Form == value.Field {
			role = flow.Last(v.Name)
		}
		if soundsLikeFixedRole(role) || !distributed && r.isReceiver(v) && param.Linked {
			return orderFixed
		}
		// The fields of a receiver have fixed roles, unless they are the two ends of something.
		if !distributed && v.IsPath() && r.isReceiver(v.Root()) && !soundsLikeEnd(role) {
			return orderFixed
		}
	}
	return orderByInput
}

// differing returns the smallest parts in which two values differ.
func differing(a, b *value.Value) (*value.Value, *value.Value) {
	for a.Form == b.Form && a.Name == b.Name && a.Form != value.Unknown {
		switch {
		case a.A == b.A && a.B != b.B && a.B != nil && b.B != nil:
			a, b = a.B, b.B
		case a.B == b.B && a.A != b.A && a.A != nil && b.A != nil:
			a, b = a.A, b.A
		default:
			return a, b
		}
	}
	return a, b
}

// mostComparisons is how many recent conditions may show that two operands were put in order.
const mostComparisons = 32

func (r *run) noteComparison(s *state, at site, cond *value.Value) {
	r.noteCounter(s, at, cond)
	isElement := func(v *value.Value) bool {
		return v.Form == value.Load && (v.A.Form == value.Index || v.A.Form == value.Field && v.A.A.Form == value.Index)
	}
	switch {
	case cond.Form == value.Has:
		r.lookedFor[cond.A.B] = true
	case cond.Form == value.Equal && isElement(cond.A):
		r.lookedFor[cond.B] = true
	case cond.Form == value.Equal && isElement(cond.B):
		r.lookedFor[cond.A] = true
	}
	if cond.Form == value.Less || cond.Form == value.Part && cond.A.Form == value.Result && !containsFold(flow.Last(cond.A.Name), "equal", "same") {
		r.comparisons = append(r.comparisons[max(len(r.comparisons)+1-mostComparisons, 0):], cond)
	}
}
