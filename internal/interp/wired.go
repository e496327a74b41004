package interp

import (
	"go/token"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
	"github.com/lockvet/lockvet/internal/wiring"
)

// How many targets a dynamic call may have before it counts as unresolved.
const (
	mostWired     = 8
	mostConverted = 4
	// longestChain is how many fields of an access path tell one object from another.
	longestChain = 3
)

func (r *run) ask(query wiring.Query) *wiring.Answer {
	answer := r.wiring.Ask(query)
	r.asked[query] = answer.Fingerprint
	return answer
}

var noAnswer = &wiring.Answer{}

// location returns the field or package variable that v was read from, or out of, or nil.
func location(v *value.Value) *value.Value {
	if v.Form != value.Load && v.Form != value.MapKey {
		return nil
	}
	for v.Is(value.Load, value.Index, value.MapKey, value.Sorted) ||
		v.Form == value.Field && v.Name == model.CondLock && v.A.Is(value.Field, value.Global) {
		v = v.A
	}
	if v.Is(value.Field, value.Global) {
		return v
	}
	return nil
}

// stored asks what the program keeps in the place that v was read from.
func (r *run) stored(v *value.Value) *wiring.Answer {
	if location(v) == nil {
		return noAnswer
	}
	return r.ask(storedQuery(v))
}

func storedQuery(v *value.Value) wiring.Query {
	last := location(v)
	chain := []string{last.Name}
	for place := last; place.Form == value.Field && len(chain) < longestChain; {
		if place.A.Is(value.Field, value.Global) { // a struct inside another
			place = place.A
		} else if place = location(place.A); place == nil {
			break
		}
		chain = append(chain, place.Name)
	}
	slices.Reverse(chain)
	return wiring.Stored(chain...)
}

// madeAt names the one place that makes the object in which an address lies, or is empty.
// More wiring can only make that unknown, so the root's summary does not depend on it.
func (r *run) madeAt(addr *value.Value) string {
	owner := addr.Variable()
	// The entry of a container type from another package belongs to one container.
	if entries := location(owner); entries.Is(value.Field) && entries.A.Is(value.Field, value.Global) && owner.A.Form == value.Index {
		if pkg := r.Program.PackageOf(entries.Name); pkg == r.Program.PackageOf(addr.Name) && pkg != r.Program.PackageOf(classOf(entries)) {
			return classOf(entries) + ";"
		}
	}
	if owner.Form != value.Load || owner.A.Form == value.Index || location(owner) == nil {
		return ""
	}
	if source := r.wiring.Ask(storedQuery(owner)).Only(); source != nil && source.Form == wiring.Object {
		return source.Place
	}
	if base := owner.A; base.Form == value.Field && flow.Last(base.Name) == flow.Last(base.In.Type) { // each type that embeds a base has its own
		return base.Name + ";"
	}
	return ""
}

// literalList returns the texts of a package's list that nothing changes, or else v.
func (r *run) literalList(v *value.Value) *value.Value {
	constants := r.wiring.Ask(wiring.Stored(v.A.Name)).List
	if len(constants) == 0 || constants[0].Kind != flow.Text {
		return v
	}
	list := r.Empty
	for _, c := range constants {
		list = r.Append(list, r.constant(c))
	}
	return list
}

// materialise makes a value of a source that was found in the place that from was read from.
func (r *run) materialise(s *state, source *wiring.Source, from *value.Value) *value.Value {
	parts := 0
	// An object of the type that keeps a callback is that keeper only where it is seen to register with itself.
	isCallback := source.In != nil && (source.In.Op == flow.OpClosure || source.In.Op == flow.OpBox && source.In.Kind == flow.Function)
	isOther := func(typ string) bool {
		return isCallback && !source.Self && flow.Owner(location(from).Name) == typ
	}
	var build func(source *wiring.Source) *value.Value
	build = func(source *wiring.Source) *value.Value {
		if source.Form == wiring.Constant {
			return r.constant(source.Const)
		}
		if source.Form == wiring.Object && !isOther(source.Type) {
			if owner := ownerOf(from, source.Type); owner != nil && !r.passesSurmise(from, owner) {
				return owner
			}
		}
		if source.Form == wiring.Computed {
			args := make([]*value.Value, len(source.Parts))
			for i, part := range source.Parts {
				args[i] = build(part)
			}
			if v := r.compute(s, source.In, args, from); v != nil {
				return v
			}
		}
		parts++
		return r.part(from, parts, flow.Data)
	}
	v := build(source)
	// An object of which nothing is known, or which is another of its owner's type, goes by the path that led to it.
	if place := location(from); v.Form == value.Box && (v.A.Form == value.Part || place != nil && v.A == place.A && flow.Owner(place.Name) == v.Name) {
		v = r.compute(s, v.In, []*value.Value{from}, from)
	}
	if source.Keeper != nil && v.Is(value.Box, value.Closure) {
		r.leadBack(v, source.Keeper, from)
	}
	return v
}

// compute gives what an instruction outside the current path makes of its arguments, or nil.
func (r *run) compute(s *state, in *flow.Instr, args []*value.Value, from *value.Value) *value.Value {
	switch in.Op {
	case flow.OpAlloc:
		return r.Of(value.Cell, args[0])
	case flow.OpField:
		return r.field(args[0], in)
	case flow.OpList:
		return r.List(args...)
	case flow.OpConcat:
		return r.Concat(args...)
	case flow.OpArith:
		return r.Arith(token.Token(in.Int), args[0], args[1], in.Kind)
	case flow.OpChan:
		return r.Make(value.Term{Form: value.Chan, A: args[0], B: from})
	case flow.OpBox:
		box := r.Make(value.Term{Form: value.Box, Name: in.Type, A: args[0]})
		box.In, box.Kind = in, flow.Ref
		return box
	case flow.OpClosure:
		closure := r.Make(value.Term{Form: value.Closure, Name: in.Name, A: r.List(args...)})
		closure.In = in
		return closure
	case flow.OpCall:
		c := call{name: in.Name, args: args, method: in.Has(flow.Receiver), contextArg: int(in.ContextArg), results: in.Results}
		return r.construct(s, c, r.row(in.Name), int64(-from.ID()))
	}
	return nil
}

// only returns the one value that the program keeps where v was read from, or v.
func (r *run) only(s *state, v *value.Value) *value.Value {
	if source := r.stored(v).Only(); source != nil && source.Form != wiring.Unknown && source.Form != wiring.Object {
		if known := r.materialise(s, source, v); known.Form != value.Part {
			return known
		}
	}
	return v
}

// setting is only for texts and numbers, which decoders and unread code can set too.
func (r *run) setting(s *state, v *value.Value) *value.Value {
	place := location(v)
	if place.Is(value.Global) && v.Form == value.Load && v.A.Form == value.Index {
		r.depend(v)
		for key, entry := range r.stored(v).Table {
			if key.Form == flow.Literal && r.constant(key) == v.A.B {
				return r.constant(entry)
			}
		}
	}
	if place == nil || v.A != place || place.Form == value.Field && !place.In.Has(flow.Setting) {
		return v
	}
	r.depend(v)
	known := r.only(s, v)
	decodable := place.Form == value.Field && !place.In.Has(flow.Unexported)
	if decodable && known.Form == value.Text && !strings.ContainsAny(known.Name, ":/") {
		return v
	}
	return known
}

// text fills in the pieces of a text that constructors set.
func (r *run) text(s *state, v *value.Value) *value.Value {
	pieces := v.Pieces()
	for i, piece := range pieces {
		if known := r.setting(s, piece); known.Is(value.Text, value.Concat) {
			pieces[i] = known
		}
	}
	return r.Concat(pieces...)
}

func (r *run) wiredFuncs(s *state, fn *value.Value) []*value.Value {
	return r.wired(s, fn, r.stored(fn), mostWired, value.Closure, value.Once)
}

// wiredTypes returns a box for each type that an interface value may have.
// An interface that everybody implements resolves only to a single type that flows there.
func (r *run) wiredTypes(s *state, v *value.Value, iface string, common bool) []*value.Value {
	answer := r.stored(v)
	if common {
		return r.wired(s, v, answer, 1, value.Box)
	}
	if slices.ContainsFunc(answer.Sources, func(s *wiring.Source) bool { return s.In != nil && s.In.Op == flow.OpBox }) {
		return r.wired(s, v, answer, mostWired, value.Box)
	}
	boxes := r.wired(s, v, r.ask(wiring.Converted(iface)), mostConverted, value.Box)
	if len(boxes) > 1 || len(answer.Sources) > 0 {
		r.surmised = addNew(r.surmised, v)
	}
	// With no evidence of flow, a decorator is not taken to wrap its own type.
	return slices.DeleteFunc(boxes, func(box *value.Value) bool { return ownerOf(v, box.Name) != nil })
}

func (r *run) wired(s *state, v *value.Value, answer *wiring.Answer, most int, forms ...value.Form) []*value.Value {
	var targets []*value.Value
	for _, source := range answer.Sources {
		if target := r.materialise(s, source, v); target.Is(forms...) && !slices.Contains(targets, target) {
			if targets = append(targets, target); len(targets) > most {
				return nil
			}
		}
	}
	return targets
}
