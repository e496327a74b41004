// Package interp walks event graphs path by path, tracking which locks are held
// and which transactions are open, and logs what it sees for the rules.
//
// Every function is a root once, with symbolic parameters. Callees are inlined
// where they can matter to what is held, and passed over by their [Summary]
// where they cannot. Paths are merged wherever they hold the same resources, so
// their number does not grow with the number of branches.
package interp

import (
	"maps"
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/wiring"
)

// Input is a package, in its program.
type Input struct {
	Program *flow.Program
	Unit    *flow.Unit
	Models  *model.Table
	MaxKeys int
	// Stored returns the summaries that imports have made of a function, the original first.
	Stored func(*flow.Func) []*Summary
	// Revisit lists imported units in which every function is to be judged again if its wiring has changed.
	Revisit []*flow.Unit
	// Main says that the package is a program, so that no importer will look further.
	Main bool
}

// Revised is a new summary of an imported function.
type Revised struct {
	Func string
	Summary
}

// Output is what the analysis of a package yields.
type Output struct {
	Log observe.Log
	// Summaries runs parallel to the unit's functions.
	Summaries []Summary
	// Revised holds the summaries of imported functions that this package's wiring has changed.
	Revised []Revised
	// Faults describes the functions on which the interpreter itself failed. They count as unknown.
	Faults []string
	// Written lists the IDs of the locks that are taken exclusively.
	Written []string
}

type interpreter struct {
	Input
	wiring    *wiring.Resolver
	rows      map[string]*model.Row
	funcs     map[string]*flow.Func
	summaries map[*flow.Func]*Summary
	log       observe.Log
	written   map[string]bool
	faults    []string
	// checking counts the stored summaries whose callees are being checked.
	checking int

	// inlined and skipped say how other roots have treated a function.
	inlined  map[*flow.Func]bool
	skipped  map[*flow.Func][]*flow.Func
	roots    []*flow.Func
	nestings []*nesting
	ordered  map[source.Pos]bool
	leaks    []*leak
	excused  map[leakID]bool
	meetings meetings
}

// Package analyses the functions of a unit.
func Package(in Input) Output {
	p := &interpreter{
		Input: in, wiring: wiring.New(in.Program, in.Models),
		rows: map[string]*model.Row{}, funcs: map[string]*flow.Func{}, summaries: map[*flow.Func]*Summary{},
		written: map[string]bool{}, inlined: map[*flow.Func]bool{}, skipped: map[*flow.Func][]*flow.Func{},
		ordered: map[source.Pos]bool{}, excused: map[leakID]bool{}, meetings: meetings{},
	}
	for _, fn := range p.calleesFirst() {
		p.summary(fn)
	}
	for _, fn := range in.Unit.Funcs {
		if fn.Has(flow.Closure) && !p.inlined[fn] {
			p.summary(fn)
		}
	}
	for _, unit := range in.Revisit {
		for _, fn := range unit.Funcs {
			if len(in.Stored(fn)) > 0 {
				p.summary(fn)
			}
		}
	}
	p.logNestings(p.logLeaks())
	p.logStalls()

	out := Output{Log: p.log, Faults: p.faults, Written: slices.Sorted(maps.Keys(p.written))}
	out.Summaries = make([]Summary, len(in.Unit.Funcs))
	for i, fn := range in.Unit.Funcs {
		if summary := p.summaries[fn]; summary != nil {
			out.Summaries[i] = *summary
		}
	}
	for _, fn := range p.roots {
		if !p.isLocal(fn) {
			out.Revised = append(out.Revised, Revised{fn.Name, *p.summaries[fn]})
		}
	}
	return out
}

// calleesFirst orders the unit's named functions so that a root seldom has to wait for a summary.
func (p *interpreter) calleesFirst() []*flow.Func {
	var order []*flow.Func
	seen := map[*flow.Func]bool{}
	var visit func(fn *flow.Func)
	visit = func(fn *flow.Func) {
		if fn == nil || seen[fn] {
			return
		}
		seen[fn] = true
		for in := range fn.All {
			if in.Op == flow.OpCall || in.Op == flow.OpClosure {
				visit(p.Unit.Func(in.Name))
			}
		}
		if !fn.Has(flow.Closure | flow.Initializer) {
			order = append(order, fn)
		}
	}
	for _, fn := range p.Unit.Funcs {
		visit(fn)
	}
	return order
}

func (p *interpreter) row(name string) *model.Row {
	row, seen := p.rows[name]
	if !seen {
		row = p.Models.Lookup(name)
		p.rows[name] = row
	}
	return row
}

// body returns the graph that a call of the named function follows, or nil.
func (p *interpreter) body(name string) *flow.Func {
	fn, seen := p.funcs[name]
	if !seen {
		if fn = p.Program.Func(name); fn != nil && fn.Has(flow.Modelled) {
			fn = nil
		}
		p.funcs[name] = fn
	}
	return fn
}

func (p *interpreter) isLocal(fn *flow.Func) bool { return p.Unit.Func(fn.Name) == fn }

// owns reports whether the user can change the function.
func (p *interpreter) owns(fn *flow.Func) bool { return p.Program.PackageOf(fn.Name).Own }
