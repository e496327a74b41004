package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// keeperOfAll names the type that keeps an object, if a loop comes to that object as one of all
// in a field, or in what a method with no arguments returns. It is empty if the path may leave one out.
func (r *run) keeperOfAll(s *state, element *value.Value) string {
	if len(r.loops) == 0 || element.Form != value.Load || element.A.Form != value.Index {
		return ""
	}
	all, key := element.A.A, element.A.B
	if key.Form != value.MapKey && (element.A.In.Has(flow.Element) || key != r.Int(0) || !r.isInLoopOver(all)) || r.excludesOne(s) {
		return ""
	}
	switch {
	case all.Form == value.Load && all.A.Form == value.Field:
		return flow.Owner(all.A.Name)
	case all.Form == value.Part && all.A.Form == value.Result && all.A.A.Is(value.List) && all.A.A.N == 1:
		return r.getterOf(r.body(all.A.Name))
	case all.Form == value.Alloc:
		return r.getterOf(r.body(all.Name))
	}
	return ""
}

func (r *run) isInLoopOver(list *value.Value) bool {
	return slices.Contains(r.comparisons, r.Less(r.Int(0), r.Len(list)))
}

// getterOf returns the type of which a function is a method with no arguments, or is empty.
func (r *run) getterOf(fn *flow.Func) string {
	if fn == nil || !fn.Has(flow.Method) || len(fn.Params) != 1 {
		return ""
	}
	return fn.Params[0].Type
}

// excludesOne reports whether the path has found two things to differ, as a walk does that leaves out its caller.
func (r *run) excludesOne(s *state) bool {
	for fact := range s.env.After(0) {
		cond := fact.Key
		isCall := cond.Form == value.Part && cond.A.Form == value.Result && containsFold(flow.Last(cond.A.Name), "equal", "same", "self")
		if fact.Value == r.False && (isCall || cond.Form == value.Equal && !cond.B.IsConst() && cond.Kind != flow.Error) {
			return true
		}
	}
	return false
}

// walksOverItself returns the keeper, if any, through which an object that holds its own lock comes to that lock
// again: the object points to a keeper of that type, and locks all that one has of its kind.
func (r *run) walksOverItself(s *state, held, taken *acquisition) (keeper string) {
	self := held.id.Variable()
	if held.distributed || held.keys[0].ID != taken.keys[0].ID || !r.isReceiver(self) || r.root.fn.Params[0].Linked {
		return ""
	}
	if taken.inside == nil {
		keeper = r.keeperOfAll(s, taken.id.Variable())
	} else if !r.excludesOne(s) {
		keeper = taken.inside.AllOf
	}
	if keeper == "" || !slices.Contains(r.root.fn.Params[0].PointsTo, keeper) ||
		slices.ContainsFunc(trailTo(taken.site), func(at site) bool { return soundsLikeComingOrGoing(at.fn) }) {
		return ""
	}
	return keeper
}
