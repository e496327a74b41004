package interp

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/value"
)

func (r *run) index(s *state, container, key *value.Value, in *flow.Instr) *value.Value {
	if r.noted(s, noteSorted, container) != nil {
		container = r.Of(value.Sorted, container)
	}
	addr := r.Make(value.Term{Form: value.Index, A: container, B: key.Unbox()})
	addr.In = in
	return addr
}

func (r *run) has(s *state, addr *value.Value) *value.Value {
	if s.env.Get(addr) != nil {
		return r.True
	}
	// Another goroutine may add the element between two critical sections.
	var section int32
	if len(s.holds) > 0 {
		section = s.holds[len(s.holds)-1].since
	}
	return r.Make(value.Term{Form: value.Has, A: addr, N: int64(section)})
}

// longestCopyChain bounds the way from a copy of a struct back to its original, since structs may be swapped.
const longestCopyChain = 8

// load returns what is at an address. A struct or an array is represented by its address.
func (r *run) load(s *state, addr *value.Value, kind flow.Kind) *value.Value {
	for range longestCopyChain {
		if stored := s.env.Binding(addr); stored != nil && isCell(addr) && !r.isStale(s, addr.Variable(), stored) {
			if kind.Composite() && r.hasOwnCells(s, addr) {
				return addr
			}
			return stored.Value
		}
		if known := r.builtIn(s, addr); known != nil {
			return known
		}
		original := r.copiedFrom(s, addr)
		if original == nil {
			break
		}
		addr = original
	}
	if kind.Composite() {
		return addr
	}
	variable := addr.Variable()
	if variable.Form == value.Nil || variable.Form == value.Alloc && !variable.In.Has(flow.Element) && r.noted(s, noteClobbered, variable) == nil {
		if zero := r.zero(kind, addr == variable); zero != nil {
			return zero
		}
	}
	loaded := r.Of(value.Load, addr)
	loaded.Kind = kind
	switch {
	case kind == flow.Ref && addr.Form == value.Field:
		return r.backPointer(loaded)
	case kind == flow.Ref && addr.Form == value.Global && r.root.fn.Effects&(flow.Locks|flow.Dynamic) != 0:
		return r.literalList(loaded)
	}
	return loaded
}

// zero returns the zero value of a kind whose every store is in the graph, or nil.
func (r *run) zero(kind flow.Kind, wholeVariable bool) *value.Value {
	switch {
	case kind == flow.Bool:
		return r.False
	case kind == flow.Duration:
		return r.Make(value.Term{Form: value.Duration})
	case kind == flow.Int && wholeVariable:
		return r.Int(0)
	case kind == flow.Error || kind.Carries():
		return r.Nil
	}
	return nil
}

// builtIn reads from the values that the interpreter itself makes.
func (r *run) builtIn(s *state, addr *value.Value) *value.Value {
	owner := addr.A
	switch {
	case addr.Form == value.Cell:
		return owner
	case addr.Form == value.Field && owner.Form == value.Timer:
		return owner
	case addr.Form == value.Field && owner.Form == value.Cond:
		return owner.A
	case addr.Form != value.Index:
		return nil
	case owner.Form == value.List && addr.B.Form == value.Int && addr.B.N >= 0 && addr.B.N < owner.N:
		element := owner.Elements()[addr.B.N]
		if len(r.loops) > 0 && (r.significant(element) || len(s.holds) > 0) {
			r.loops[len(r.loops)-1].listed = true
		}
		return element
	}
	list := owner
	if list.Form == value.Sorted {
		list = list.A
	}
	if list.Form == value.Some && r.significant(list.A) && len(r.loops) > 0 {
		r.loops[len(r.loops)-1].some = owner
		return list.A
	}
	return nil
}

// copiedFrom returns the address that corresponds to addr in the struct of which its own is a copy, or nil.
func (r *run) copiedFrom(s *state, addr *value.Value) *value.Value {
	if addr.Form != value.Field && addr.Form != value.Index {
		return nil
	}
	var original *value.Value
	if addr.A.Kind.Composite() || addr.A.Form == value.Param {
		original = s.env.Get(addr.A)
	}
	if original == nil {
		if original = r.copiedFrom(s, addr.A); original == nil {
			return nil
		}
	}
	term := addr.Term
	term.A = original
	twin := r.Make(term)
	twin.In, twin.Kind = addr.In, addr.Kind
	return twin
}

func (r *run) hasOwnCells(s *state, addr *value.Value) bool {
	return slices.ContainsFunc(addr.Variable().Cells, func(cell *value.Value) bool { return isInside(cell, addr) && s.env.Get(cell) != nil })
}

func isInside(cell, outer *value.Value) bool {
	for cell.Form == value.Field || cell.Form == value.Index {
		if cell = cell.A; cell == outer {
			return true
		}
	}
	return false
}

// isStale reports whether code that was not followed may have replaced a plain stored value.
func (r *run) isStale(s *state, variable *value.Value, stored *value.Env) bool {
	if variable.Form != value.Alloc || !isPlain(stored.Value) {
		return false
	}
	clobbered := r.noted(s, noteClobbered, variable)
	// A guard object's note that it has a lock stands for as long as nothing is seen to release that.
	return clobbered != nil && clobbered.Time > stored.Time && !slices.ContainsFunc(s.holds, func(h hold) bool {
		return h.id.Variable() != variable && slices.ContainsFunc(trailTo(h.site), func(at site) bool {
			return at.fn.Has(flow.Method) && at.args[0] == variable && at.began < stored.Time
		})
	})
}

func isPlain(v *value.Value) bool {
	isEmpty := v.Form == value.Text && v.Name == "" || v.Form == value.List && v.N == 0
	return v.Form < value.Text || isEmpty || v.Form == value.Failure || v.Kind == flow.Error
}

func (r *run) isPrivate(s *state, v *value.Value) bool {
	variable := v.Variable()
	return variable.Is(value.Alloc, value.List) && r.noted(s, notePublished, variable) == nil
}

func (r *run) store(s *state, at site, addr, v *value.Value, kind flow.Kind) {
	variable := addr.Variable()
	if v.Form == value.Closure && addr != variable {
		r.noteLatches(s, v)
	}
	if len(s.holds) > 1 && (addr.Form != value.Field || v.Is(value.Some, value.List)) && !r.isPrivate(s, addr) {
		r.noteRegistration(s, v)
	}
	if !isCell(addr) {
		r.publish(s, v, nil, escapeStored)
		return
	}
	if kind.Composite() {
		if v == addr {
			return
		}
		for _, cell := range variable.Cells {
			if isInside(cell, addr) && s.env.Get(cell) != nil {
				r.bind(s, cell, nil)
			}
		}
	}
	if addr.Form != value.Param && addr.Form != value.Alloc {
		addr.Kind = kind
	}
	if addr != variable && !slices.Contains(variable.Cells, addr) {
		variable.Cells = append(variable.Cells, addr)
	}
	if addr.Form == value.Index && v.Unbox().Form == value.Lock {
		if i := r.holding(s, r.distributed(s, v)); i >= 0 {
			s.holds[i].managed = true
		}
	}
	if r.isNewEntry(s, addr, v) {
		// It goes by its place from now on, as it does on the path that found it there.
		entry := r.load(s, addr, kind)
		for i := range s.regs {
			if s.regs[i].value == v {
				s.regs[i].value = entry
			}
		}
		return
	}
	if r.isPrivate(s, addr) {
		if v.Form == value.Chan && addr.Form == value.Field {
			r.note(s, noteField, v, addr)
		}
	} else {
		r.noteKeeper(s, v, addr)
		r.publish(s, v, addr, escapeStored)
		if v.Form < value.Text && !kind.Composite() {
			// Others may change it again, so it is a fact about memory and no constant.
			current := r.Make(value.Term{Form: value.Load, A: addr, N: r.here(at)})
			current.Kind = kind
			r.assume(s, r.Equal(current, v), true)
			v = current
		}
	}
	r.bind(s, addr, v)
}

// isNewEntry reports whether a store puts a blank object, such as a mutex, in a shared map.
func (r *run) isNewEntry(s *state, addr, v *value.Value) bool {
	return addr.Form == value.Index && addr.In.Has(flow.Element) && !r.isPrivate(s, addr) && v.Form == value.Alloc && v.Kind == flow.Object &&
		s.env.Get(addr) == nil && s.env.Get(v) == nil && !slices.ContainsFunc(v.Cells, func(cell *value.Value) bool { return cell.Kind.Carries() }) &&
		!slices.ContainsFunc(s.holds, func(h hold) bool { return h.id.Variable() == v })
}
