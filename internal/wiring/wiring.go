// Package wiring finds what a program stores in its fields and variables, by
// following values backwards through constructors, setters and containers. It
// fills the holes of event graphs: injected interfaces, callbacks, key prefixes.
package wiring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// A Query asks what one place may hold. Its parts are joined by spaces.
type Query string

// Stored asks for the last of a chain of fields. The first may be a package variable.
func Stored(chain ...string) Query { return Query(strings.Join(chain, " ")) }

// Converted asks for the types that are put in an interface.
func Converted(iface string) Query { return Query(convertedMark + iface) }

const convertedMark = "<"

// An Answer lists what a place may hold, apart from nil.
type Answer struct {
	Sources []*Source
	// Complete says that the place holds nothing else.
	Complete bool
	// Ordered says that a function which sets the place compares or sorts values.
	Ordered bool
	// List is the literal list of constants that the place holds, if it is only ever set to that.
	List []flow.Const
	// Table is the same for a map or an array.
	Table map[flow.Const]flow.Const
	// Fingerprint changes when the answer does, unless that can change no verdict.
	Fingerprint uint32
}

// Only returns the one thing that the place holds, or nil.
func (a *Answer) Only() *Source {
	if a.Complete && len(a.Sources) == 1 {
		return a.Sources[0]
	}
	return nil
}

// A Source describes a value without reference to any path through the program.
type Source struct {
	Form  Form
	Const flow.Const
	// In is the instruction that makes the value, and Parts describe its arguments.
	In    *flow.Instr
	Parts []*Source
	// Type is that of an Object.
	Type string
	// Own says that an Object is given, in one of its own fields, the kind of thing that is asked about.
	Own bool
	// Self says that a closure or a box is put into something that belongs to the object that it is made of.
	Self bool
	// Keeper is the field of that object which leads back to whatever keeps the closure or box.
	Keeper *flow.Instr
	// Place tells apart values that different code makes.
	Place string
}

// A Form is a kind of source.
type Form uint8

// The forms.
const (
	Unknown  Form = iota // something from Place, or from anywhere if that is empty
	Constant             // Const
	Object               // some value of Type
	Computed             // what In makes of Parts
)

func (s *Source) String() string {
	if s.In != nil {
		return fmt.Sprint(s.In.Op, s.In.Name, s.In.Type, s.Self, s.Keeper != nil, s.Parts, s.Place)
	}
	return fmt.Sprint(s.Form, s.Const, s.Type, s.Own, s.Place)
}

// A Resolver answers queries about one program.
type Resolver struct {
	program *flow.Program
	models  *model.Table
	answers map[Query]*Answer
	graphs  map[*flow.Func]*graph
	sites   map[string][]flow.Site
	steps   int
}

// New returns a resolver for a program to which no more packages will be added.
func New(program *flow.Program, models *model.Table) *Resolver {
	return &Resolver{
		program: program, models: models,
		answers: map[Query]*Answer{}, graphs: map[*flow.Func]*graph{}, sites: map[string][]flow.Site{},
	}
}

// Ask answers a query.
func (r *Resolver) Ask(q Query) *Answer {
	answer := r.answers[q]
	if answer != nil {
		return answer
	}
	if iface, ok := strings.CutPrefix(string(q), convertedMark); ok {
		answer = &Answer{}
		for _, typ := range r.program.Types(iface) {
			answer.Sources = append(answer.Sources, &Source{Form: Computed, In: &flow.Instr{Op: flow.OpBox, Type: typ}, Parts: []*Source{{}}})
		}
	} else {
		answer = r.stored(strings.Split(string(q), " "))
	}
	answer.Fingerprint = r.fingerprint(answer)
	r.answers[q] = answer
	return answer
}

// fingerprint leaves out the callbacks that have no bearing on locks, so that a program
// which adds one to a library's list does not have to analyse that library again.
func (r *Resolver) fingerprint(answer *Answer) uint32 {
	const bearing = flow.Locks | flow.Unlocks | flow.Transacts | flow.Queries | flow.Starts | flow.Waits | flow.Dynamic
	if len(answer.Sources) < 2 {
		return flow.Hash(fmt.Sprint(answer.Sources, answer.Complete))
	}
	return flow.Hash(fmt.Sprint(slices.DeleteFunc(slices.Clone(answer.Sources), func(s *Source) bool {
		name := s.function()
		if name == "" || r.models.Lookup(name) != nil || s.In != nil && s.In.Type != "" {
			return s.Form == Unknown && slices.ContainsFunc(answer.Sources, func(other *Source) bool { return other.function() != "" })
		}
		fn := r.program.Func(name)
		return fn == nil || fn.Effects&bearing == 0
	}), answer.Complete))
}

// function names the function or the closure that a source is, if it is one.
func (s *Source) function() string {
	switch {
	case s.Form == Constant && s.Const.Form == flow.FuncRef:
		return s.Const.Text
	case s.Form == Computed && s.In.Op == flow.OpClosure:
		return s.In.Name
	}
	return ""
}

func (r *Resolver) stored(chain []string) *Answer {
	var origins []origin
	for _, name := range chain {
		r.steps = 0
		owners := origins
		origins = r.collect(func(t *tracer) {
			if len(chain) == 1 {
				t.child = flow.Owner(name)
			}
			t.field(name, owners)
		})
	}
	answer := &Answer{Complete: len(origins) > 0}
	for _, site := range r.sitesOf(chain[len(chain)-1]) {
		answer.Ordered = answer.Ordered || site.Fn.Has(flow.Orders)
	}
	answer.List, answer.Table = r.literals(r.sitesOf(chain[len(chain)-1]))
	for _, o := range origins {
		if source := r.describe(o, deepestSource); source.Form != Unknown || source.Place != "" {
			answer.Sources = append(answer.Sources, source)
		} else {
			answer.Complete = false
		}
	}
	answer.Sources = distinct(answer.Sources)
	return answer
}

// literals reads a place that is set once, to a literal of constants.
func (r *Resolver) literals(sites []flow.Site) (list []flow.Const, table map[flow.Const]flow.Const) {
	if len(sites) == 0 || slices.ContainsFunc(sites, func(site flow.Site) bool { return site.Fn != sites[0].Fn }) {
		return nil, nil
	}
	fn, g := sites[0].Fn, r.graph(sites[0].Fn)
	literal := g.def(sites[0].In.Args[1])
	if len(sites) == 1 && literal != nil && literal.Op == flow.OpList &&
		!slices.ContainsFunc(literal.Args, func(arg flow.Reg) bool { return arg >= 0 }) {
		for _, arg := range literal.Args {
			list = append(list, fn.Const(arg))
		}
	}
	if !fn.Has(flow.Initializer) {
		return list, nil
	}
	table = map[flow.Const]flow.Const{}
	for in := range fn.All {
		if in.Op != flow.OpStore || in.Args[1] >= 0 {
			continue
		}
		addr := g.def(in.Args[0])
		if addr != nil && addr.Op == flow.OpIndex && addr.Args[1] < 0 && (in.Name == sites[0].In.Name || literal != nil && addr.Args[0] == literal.Dst) {
			table[fn.Const(addr.Args[1])] = fn.Const(in.Args[1])
		}
	}
	return list, table
}

func distinct(sources []*Source) []*Source {
	texts := make(map[*Source]string, len(sources))
	for _, s := range sources {
		texts[s] = s.String()
	}
	slices.SortFunc(sources, func(a, b *Source) int { return cmp.Compare(texts[a], texts[b]) })
	return slices.CompactFunc(sources, func(a, b *Source) bool { return texts[a] == texts[b] })
}

// deepestSource is how many levels of arguments a source describes.
const deepestSource = 5

// largestRegistrar is the size of the largest function that is searched for where it puts a listener.
const largestRegistrar = 1000

func (r *Resolver) describe(o origin, depth int) *Source {
	switch {
	case o.fn == nil || depth == 0:
		return &Source{}
	case o.parent != "":
		return &Source{Form: Object, Type: o.parent, Own: true}
	case o.reg < 0:
		return &Source{Form: Constant, Const: o.fn.Const(o.reg)}
	}
	in := r.graph(o.fn).defs[o.reg]
	switch {
	case in == nil && o.reg == 1 && o.fn.Has(flow.Method):
		return &Source{Form: Object, Type: o.fn.Params[0].Type}
	case in == nil && depth < deepestSource && int(o.reg) <= len(o.fn.Params) && o.fn.Params[o.reg-1].Kind == flow.Ref:
		return &Source{Form: Object, Type: o.fn.Params[o.reg-1].Type, Place: o.place()}
	case in == nil:
		return &Source{Place: o.place()}
	case in.Op == flow.OpAlloc && in.Kind.Composite():
		return &Source{Form: Object, Type: in.Type, Place: o.place()}
	case in.Op == flow.OpAlloc:
		content := r.describeAll(r.collect(func(t *tracer) { t.cell(o) }), depth-1)
		return &Source{Form: Computed, In: in, Parts: []*Source{content}}
	case in.IsCall() && r.models.Lookup(in.Name) == nil, in.Op == flow.OpUnknown:
		return &Source{Place: o.place()}
	}
	source := &Source{Form: Computed, In: in}
	if (in.Op == flow.OpClosure || in.Op == flow.OpBox) && depth == deepestSource && len(in.Args) > 0 && len(o.fn.LastUse) < largestRegistrar {
		source.Self, source.Keeper = r.graph(o.fn).keeper(o.fn, in)
	}
	if in.IsCall() || in.Op == flow.OpChan {
		source.Place = o.place()
	}
	for _, arg := range in.Args {
		source.Parts = append(source.Parts, r.describePart(origin{fn: o.fn, reg: arg, via: o.via}, depth-1))
	}
	return source
}

// describePart keeps a literal list together, where tracing would merge its elements.
func (r *Resolver) describePart(o origin, depth int) *Source {
	if o.reg > 0 {
		if def := r.graph(o.fn).defs[o.reg]; def != nil && def.Op == flow.OpList {
			return r.describe(o, depth)
		}
	}
	return r.describeAll(r.collect(func(t *tracer) { t.trace(o) }), depth)
}

// describeAll describes what the origins have in common.
func (r *Resolver) describeAll(origins []origin, depth int) *Source {
	if len(origins) == 0 || len(origins) > 8 {
		return &Source{}
	}
	common := r.describe(origins[0], depth)
	for _, o := range origins[1:] {
		switch other := r.describe(o, depth); {
		case common.Form == Object && other.Form == Object && common.Type == other.Type:
			common = &Source{Form: Object, Type: common.Type, Own: common.Own && other.Own}
		case common.String() != other.String():
			return &Source{}
		}
	}
	return common
}
