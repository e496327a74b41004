package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
	"github.com/lockvet/lockvet/internal/wiring"
)

// ownerOf returns the nearest object of the named type that an access path passes through, or nil.
func ownerOf(v *value.Value, typ string) *value.Value {
	for ; v.IsPath() || v.Form == value.MapKey; v = v.A {
		if v.Form == value.Field && flow.Owner(v.Name) == typ {
			return v.A
		}
	}
	return nil
}

// passesSurmise reports whether the way from an object to v leads through an interface whose type
// nothing was seen to put there. What lies behind that is not taken to lead back to the object.
func (r *run) passesSurmise(v, owner *value.Value) bool {
	return slices.ContainsFunc(r.surmised, func(iface *value.Value) bool { return liesOn(iface, v) && liesOn(owner, iface) })
}

// backPointer resolves parent.child.parent to parent, where only parents set that field, and to themselves.
func (r *run) backPointer(v *value.Value) *value.Value {
	field := v.A
	if field.In.Type == "" || field.In.Has(flow.Element) || field.In.Type == flow.Owner(field.Name) {
		return v
	}
	child := location(field.A)
	if child == nil || child.Form != value.Field || flow.Owner(child.Name) != field.In.Type || containsFold(flow.Last(child.Name), "parent") {
		return v
	}
	answer := r.ask(wiring.Stored(field.Name))
	isOwner := func(s *wiring.Source) bool { return s.Form == wiring.Object && s.Own && s.Type == field.In.Type }
	if !answer.Complete || slices.ContainsFunc(answer.Sources, func(s *wiring.Source) bool { return !isOwner(s) }) {
		return v
	}
	return child.A
}

// leadBack notes that a field of a listener holds the object in which the listener was found.
func (r *run) leadBack(listener *value.Value, field *flow.Instr, from *value.Value) {
	place := location(from)
	if place == nil || place.Form != value.Field || field.Has(flow.Element) {
		return
	}
	keeper := place.A
	if typ := flow.Owner(place.Name); field.Kind == flow.Interface && slices.Contains(r.Program.Types(field.Type), typ) {
		keeper = r.Make(value.Term{Form: value.Box, Name: typ, A: keeper})
		keeper.Kind = flow.Ref
	} else if field.Type != typ {
		return
	}
	objects := []*value.Value{listener.A}
	if listener.Form == value.Closure {
		objects = listener.A.Elements()
	}
	for _, object := range objects {
		if object.Form == value.Cell {
			object = object.A
		}
		if object == from || object.Form == value.Part && object.A == from {
			r.aliases[value.Term{Form: value.Field, Name: field.Name, A: object}] = keeper
		}
	}
}
