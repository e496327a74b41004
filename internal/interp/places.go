package interp

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

// A meetingPlace names what goroutines meet at.
type meetingPlace struct {
	class string
	// owner is the object whose locks count there, with those of its parts and its keepers. It is nil for a variable.
	owner *value.Value
	// local says that only this run knows the place, so that any lock counts which the run can tell from others.
	local bool
}

// meetingPlaces returns the names by which other goroutines may know a channel, a WaitGroup or a condition variable.
func (r *run) meetingPlaces(s *state, on *value.Value) []meetingPlace {
	if where := r.noted(s, notePublished, on); where != nil && where.Value.Is(value.Field, value.Global, value.Index) {
		on = where.Value
	}
	if on.Is(value.Chan, value.Alloc, value.Cond, value.Part) {
		places := []meetingPlace{{class: fmt.Sprint(r.root.fn.Name, "#", on.ID()), local: true}}
		// A channel in a request, or in a subscription, belongs to whoever was handed that.
		if field := r.noted(s, noteField, on); field != nil {
			if keeper := r.noted(s, noteKeeper, field.Value.Variable()); keeper != nil {
				places = append(places, meetingPlace{class: classOf(field.Value), owner: holder(keeper.Value)})
			}
		}
		return places
	}
	place := meetingPlace{class: classOf(on), owner: holder(on)}
	if container := location(place.owner); container != nil && holdsElement(on) {
		place.owner = container.Variable()
	}
	switch {
	case place.class == "":
		return nil
	case on.Root().Form == value.Global:
		place.owner = nil
	}
	return []meetingPlace{place}
}

func holdsElement(v *value.Value) bool {
	return v.Form == value.Index || v.Form == value.Load && v.A.Form == value.Index
}

// holder returns the object that has v in a field, or a pointer to it.
func holder(v *value.Value) *value.Value {
	if v.Form == value.Load {
		v = v.A
	}
	return v.Variable()
}

// lockAt names a lock in a way that a wait and an answer can compare. It is empty if they cannot.
func (r *run) lockAt(a *acquisition, place meetingPlace) string {
	id, owner := a.keys[0].ID, holder(a.id)
	switch {
	case a.distributed || a.once || id == "":
	case a.id.Root().Form == value.Global, owner == place.owner:
		return id
	case place.local:
		return fmt.Sprint(id, a.id.Variable().ID())
	case place.owner != nil && flow.Owner(id) != flow.Owner(place.class) && (isNear(owner, place.owner) || isNear(place.owner, owner)):
		return id
	}
	return ""
}

// isNear reports whether an object is reached from another by a pointer, or as an element of one of its containers.
func isNear(from, to *value.Value) bool {
	field := location(to)
	return field != nil && field.Variable() == from
}
