package wiring

import (
	"fmt"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// An origin is a register in a function, reached through some calls. The zero origin is unknown.
type origin struct {
	fn  *flow.Func
	reg flow.Reg
	via *call
	// use is the store or the call by which this function passes the value on.
	use *flow.Instr
	// parent is set if the function stores, in a field of this value, the object that it gives the value to. It names the value's type.
	parent string
}

// A call is the context in which a callee's parameters are read.
type call struct {
	flow.Site
	outer *call
	depth int
}

func (o origin) at(reg flow.Reg) origin {
	o.reg = reg
	return o
}

func (o origin) place() string {
	place := fmt.Sprint(o.fn.Name, ":", o.reg, ";")
	for c := o.via; c != nil; c = c.outer {
		place += fmt.Sprint(c.Fn.Name, ":", c.In.Dst, ";")
	}
	return place
}

// A graph indexes a function for walking it backwards.
type graph struct {
	defs    []*flow.Instr
	sources map[flow.Reg][]flow.Reg
	// stores holds what is stored at an address, or in a container.
	stores  map[flow.Reg][]flow.Reg
	returns []*flow.Instr
	// fields holds the fields of a value that are stored to.
	fields map[flow.Reg][]fieldStore
}

func (r *Resolver) graph(fn *flow.Func) *graph {
	g := r.graphs[fn]
	if g != nil {
		return g
	}
	g = &graph{
		defs: make([]*flow.Instr, len(fn.LastUse)), sources: map[flow.Reg][]flow.Reg{},
		stores: map[flow.Reg][]flow.Reg{}, fields: map[flow.Reg][]fieldStore{},
	}
	for in := range fn.All {
		g.defs[in.Dst] = in
		switch in.Op {
		case flow.OpReturn:
			g.returns = append(g.returns, in)
		case flow.OpStore:
			addr, stored := in.Args[0], in.Args[1:]
			if def := g.def(addr); def != nil && def.Op == flow.OpIndex {
				addr, stored = def.Args[0], []flow.Reg{def.Args[1], in.Args[1]}
			}
			field := g.def(addr)
			if field != nil && field.Op == flow.OpLoad {
				field = g.def(field.Args[0])
			}
			if field != nil && field.Op == flow.OpField {
				owner := g.variable(field.Args[0])
				g.fields[owner] = append(g.fields[owner], fieldStore{field, stored})
			}
			g.stores[addr] = append(g.stores[addr], in.Args[1])
		}
	}
	for _, b := range fn.Blocks {
		for _, edge := range b.Succs {
			for i, param := range fn.Blocks[edge.To].Params {
				g.sources[param] = append(g.sources[param], edge.Args[i])
			}
		}
	}
	r.graphs[fn] = g
	return g
}

func (g *graph) def(r flow.Reg) *flow.Instr {
	if r <= 0 {
		return nil
	}
	return g.defs[r]
}

func (r *Resolver) sitesOf(name string) []flow.Site {
	sites, seen := r.sites[name]
	if !seen {
		sites = r.program.Sites(name)
		r.sites[name] = sites
	}
	return sites
}

const (
	stepsPerQuery = 4000
	deepestCall   = 6
)

// A tracer collects the origins of values. A container stands for its elements.
type tracer struct {
	*Resolver
	seen  map[origin]bool
	found []origin
	// child is the type whose field is asked about, if the question is who its parent is.
	child string
}

func (r *Resolver) collect(walk func(*tracer)) []origin {
	t := &tracer{Resolver: r, seen: map[origin]bool{}}
	walk(t)
	return t.found
}

// origins traces a value apart from what t has found, but shares its guard against cycles.
func (t *tracer) origins(o origin) []origin {
	inner := &tracer{Resolver: t.Resolver, seen: t.seen}
	inner.trace(o)
	delete(t.seen, o)
	return inner.found
}

func (t *tracer) trace(o origin) {
	if t.seen[o] {
		return
	}
	t.seen[o] = true
	if t.steps++; t.steps > stepsPerQuery || o.reg == 0 {
		t.found = append(t.found, origin{})
		return
	}
	if o.reg < 0 {
		if o.fn.Const(o.reg).Form != flow.Zero {
			t.found = append(t.found, origin{fn: o.fn, reg: o.reg})
		}
		return
	}
	g := t.graph(o.fn)
	adopts := func(f fieldStore) bool { return t.child != "" && f.field.Type == t.child && g.adopts(f, o.use) }
	if i := slices.IndexFunc(g.fields[o.reg], adopts); i >= 0 {
		o.parent = flow.Owner(g.fields[o.reg][i].field.Name)
		t.found = append(t.found, o)
		return
	}
	in := g.defs[o.reg]
	switch {
	case int(o.reg) <= len(o.fn.Params):
		t.param(o)
	case in == nil:
		t.each(o, g.sources[o.reg])
	case in.Op == flow.OpList, in.Op == flow.OpAppend:
		t.each(o, in.Args)
	case in.Op == flow.OpAlloc && in.Has(flow.Element):
		t.cell(o)
	case in.Op == flow.OpLoad:
		t.load(o, in)
	case in.Op == flow.OpExtract:
		t.result(o.at(in.Args[0]), int(in.Int))
	case in.IsCall():
		t.result(o, 0)
	case in.Op == flow.OpUnknown && in.Name == "slice":
		t.trace(o.at(in.Args[0]))
	default:
		t.found = append(t.found, o)
	}
}

func (t *tracer) each(o origin, regs []flow.Reg) {
	for _, reg := range regs {
		t.trace(o.at(reg))
	}
}

func (t *tracer) cell(alloc origin) { t.each(alloc, t.graph(alloc.fn).stores[alloc.reg]) }

func (t *tracer) param(o origin) {
	index, declared := int(o.reg)-1, len(o.fn.Params)-o.fn.Free
	if o.via != nil && index < len(o.via.In.Args) {
		t.trace(origin{fn: o.via.Fn, reg: o.via.In.Args[index], via: o.via.outer})
		return
	}
	if index == 0 && o.fn.Has(flow.Method) {
		t.found = append(t.found, o)
		return
	}
	called := false
	from := func(site flow.Site, arg int) {
		if arg < len(site.In.Args) {
			called = true
			t.trace(origin{fn: site.Fn, reg: site.In.Args[arg], use: site.In})
		}
	}
	for _, site := range t.sitesOf(o.fn.Name) {
		if captured := index >= declared; captured && site.In.Op == flow.OpClosure {
			from(site, index-declared)
		} else if !captured && site.In.Op == flow.OpCall {
			from(site, index)
		}
	}
	if o.fn.Has(flow.Method) {
		for _, site := range t.sitesOf(flow.Last(o.fn.Name)) {
			if slices.Contains(t.program.Types(site.In.Type), flow.Owner(o.fn.Name)) {
				from(site, index)
			}
		}
	}
	if !called {
		t.found = append(t.found, o)
	}
}

func (t *tracer) load(o origin, in *flow.Instr) {
	addr := o.at(in.Args[0])
	switch def := t.graph(o.fn).def(addr.reg); {
	case def != nil && def.Op == flow.OpField:
		t.field(def.Name, t.origins(o.at(def.Args[0])))
	case def != nil && def.Op == flow.OpIndex:
		t.trace(o.at(def.Args[0]))
	default:
		for _, place := range t.origins(addr) {
			if place.reg < 0 {
				t.field(place.fn.Const(place.reg).Text, nil)
			} else if def := t.defOf(place); def == nil || def.Op != flow.OpAlloc {
				t.found = append(t.found, origin{})
			} else if def.Kind.Composite() && len(t.graph(place.fn).stores[place.reg]) == 0 {
				t.found = append(t.found, place)
			} else {
				t.cell(place)
			}
		}
	}
}

func (t *tracer) defOf(o origin) *flow.Instr {
	if o.fn == nil {
		return nil
	}
	return t.graph(o.fn).def(o.reg)
}

// field traces what is stored in a field or a package variable. Where the
// owners are known allocations, what other allocations are given does not count.
func (t *tracer) field(name string, owners []origin) {
	allocs, precise := t.allocations(owners, flow.Owner(name))
	before := len(t.found)
	sites := t.sitesOf(name)
	for _, site := range sites {
		g, stored := t.graph(site.Fn), origin{fn: site.Fn, reg: site.In.Args[1], use: site.In}
		var owner *flow.Instr
		if addr := g.def(site.In.Args[0]); addr != nil && addr.Op == flow.OpField {
			owner = g.def(addr.Args[0])
		}
		if !precise || owner == nil || owner.Op != flow.OpAlloc {
			t.trace(stored)
			continue
		}
		for _, alloc := range allocs {
			if alloc.fn == site.Fn && alloc.reg == owner.Dst {
				stored.via = alloc.via
				t.trace(stored)
			}
		}
	}
	if len(sites) == 0 && len(t.found) == before {
		t.found = append(t.found, origin{})
	}
}

// allocations returns the owners that are allocations of typ, and whether no other owner can be of that type.
func (t *tracer) allocations(owners []origin, typ string) (allocs []origin, precise bool) {
	for i := 0; i < len(owners); i++ {
		switch o, def := owners[i], t.defOf(owners[i]); {
		case def != nil && def.Op == flow.OpBox:
			if def.Type == typ {
				owners = append(slices.Clip(owners), t.origins(o.at(def.Args[0]))...)
			}
		case def != nil && def.Op == flow.OpAlloc && def.Type == typ && len(t.graph(o.fn).stores[o.reg]) == 0:
			allocs = append(allocs, o)
		default:
			return nil, false
		}
	}
	return allocs, len(allocs) > 0
}

// result traces one result of the instruction at o.
func (t *tracer) result(o origin, index int) {
	in := t.defOf(o)
	switch {
	case in == nil:
		t.found = append(t.found, origin{})
	case in.Op == flow.OpList:
		t.trace(o.at(in.Args[index]))
	case in.Op == flow.OpNext, in.Op == flow.OpAssert && in.Has(flow.AnyType):
		t.trace(o.at(in.Args[0]))
	case in.Op == flow.OpCall:
		t.returned(o, in, index)
	case in.Op == flow.OpInvoke && index == 0:
		t.found = append(t.found, o)
	default:
		t.found = append(t.found, origin{})
	}
}

func (t *tracer) returned(o origin, in *flow.Instr, index int) {
	if row := t.models.Lookup(in.Name); row != nil && row.Does == model.Same && index == 0 {
		arg := row.On.Index()
		if in.Has(flow.Receiver) {
			arg++
		}
		t.trace(o.at(in.Args[arg]))
		return
	}
	callee := t.program.Func(in.Name)
	via := &call{Site: flow.Site{Fn: o.fn, In: in}, outer: o.via}
	if o.via != nil {
		via.depth = o.via.depth + 1
	}
	if callee == nil || callee.Has(flow.Modelled) || via.depth > deepestCall {
		if index > 0 {
			o = origin{}
		}
		t.found = append(t.found, o)
		return
	}
	for _, ret := range t.graph(callee).returns {
		t.trace(origin{fn: callee, reg: ret.Args[index], via: via})
	}
}
