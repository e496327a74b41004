package wiring

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
)

// keeper finds out where a function puts the closure or box that an instruction makes of an object. Self says that
// the place belongs to that object. Field, if not nil, is the object's field that holds whatever keeps it.
func (g *graph) keeper(fn *flow.Func, made *flow.Instr) (self bool, field *flow.Instr) {
	parts := made.Args
	if inner := g.def(parts[0]); made.Op == flow.OpBox && inner != nil && inner.Op == flow.OpClosure { // a function type with a method
		parts = inner.Args
	}
	isObject := func(reg flow.Reg) bool {
		return slices.ContainsFunc(parts, func(arg flow.Reg) bool { return g.variable(arg) == g.variable(reg) })
	}
	var holds func(reg flow.Reg) bool
	holds = func(reg flow.Reg) bool {
		def := g.def(reg)
		return def == made || def != nil && (def.Op == flow.OpList || def.Op == flow.OpAppend) && slices.ContainsFunc(def.Args, holds)
	}
	for in := range fn.All {
		if in.Op != flow.OpStore && !in.Has(flow.Receiver) || len(in.Args) < 2 || !slices.ContainsFunc(in.Args[1:], holds) {
			continue
		}
		for reg := in.Args[0]; !isObject(reg); reg = g.def(reg).Args[0] {
			if stored := g.fieldGiven(fn, isObject, reg); stored != nil {
				return false, stored
			}
			def := g.def(reg)
			if def == nil || def.Op != flow.OpField && def.Op != flow.OpIndex && def.Op != flow.OpLoad {
				break
			}
			if def.Op == flow.OpField && isObject(def.Args[0]) {
				return true, def
			}
		}
		if isObject(in.Args[0]) {
			return true, nil
		}
	}
	return false, nil
}

// A fieldStore puts values in a field, or in the container that the field holds.
type fieldStore struct {
	field  *flow.Instr
	values []flow.Reg
}

// adopts reports whether what a store puts in a field is the object that use stores into, is called on, or makes.
func (g *graph) adopts(store fieldStore, use *flow.Instr) bool {
	if use == nil {
		return false
	}
	children := []flow.Reg{use.Dst}
	if addr := g.def(use.Args[0]); use.Op == flow.OpStore && addr != nil && addr.Op == flow.OpField {
		children = append(children, g.variable(addr.Args[0]))
	} else if use.Has(flow.Receiver) {
		children = append(children, g.variable(use.Args[0]))
	}
	var isChild func(reg flow.Reg) bool
	isChild = func(reg flow.Reg) bool {
		def := g.def(reg)
		return slices.Contains(children, g.variable(reg)) ||
			def != nil && (def.Op == flow.OpList || def.Op == flow.OpAppend || def.Op == flow.OpExtract) && slices.ContainsFunc(def.Args, isChild)
	}
	return slices.ContainsFunc(store.values, isChild)
}

// fieldGiven returns the field of an object in which a function stores a value, or nil.
func (g *graph) fieldGiven(fn *flow.Func, isObject func(flow.Reg) bool, value flow.Reg) *flow.Instr {
	for in := range fn.All {
		if in.Op != flow.OpStore || value <= 0 || g.variable(in.Args[1]) != g.variable(value) {
			continue
		}
		if addr := g.def(in.Args[0]); addr != nil && addr.Op == flow.OpField && isObject(addr.Args[0]) {
			return addr
		}
	}
	return nil
}

// variable sees through the cell in which a captured variable is kept.
func (g *graph) variable(reg flow.Reg) flow.Reg {
	cell := reg
	if def := g.def(reg); def != nil && def.Op == flow.OpLoad {
		cell = def.Args[0]
	}
	if def := g.def(cell); def != nil && def.Op == flow.OpAlloc && !def.Kind.Composite() && len(g.stores[cell]) == 1 {
		return g.stores[cell][0]
	}
	return reg
}
