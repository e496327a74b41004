package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// walksOverItself returns the collection, if any, through which an object that holds its own lock comes to that lock again:
// it goes through all that its keeper has of its kind, and compares nothing that could leave itself out.
func (r *run) walksOverItself(held, taken *acquisition) (collection *value.Value) {
	self, element := held.id.Variable(), taken.id.Variable()
	if held.distributed || taken.inside != nil || taken.loop == nil || held.keys[0].ID != taken.keys[0].ID ||
		element.Form != value.Load || element.A.Form != value.Index {
		return nil
	}
	collection, key := location(element), element.A.B
	if !collection.Is(value.Field) || element.A.In.Has(flow.Element) && key.Form != value.MapKey || key.Params != 0 && key.Form != value.MapKey {
		return nil
	}
	keeper := collection.Variable()
	link := location(keeper)
	if !link.Is(value.Field) || keeper.A != link || link.Variable() != self || flow.Owner(link.Name) == flow.Owner(collection.Name) {
		return nil
	}
	if slices.ContainsFunc(r.matches, func(cond *value.Value) bool { return r.Mentions(cond, keeper) }) ||
		slices.ContainsFunc(trailTo(taken.site), func(at site) bool { return soundsLikeComingOrGoing(at.fn) }) {
		return nil
	}
	return collection
}
