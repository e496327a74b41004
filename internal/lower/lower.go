// Package lower turns the functions of a package into event graphs.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// Input is a type-checked package and what is known of its imports.
type Input struct {
	Fset   *token.FileSet
	Files  []*ast.File
	Pkg    *types.Package
	Info   *types.Info
	Models *model.Table
	// Dependency says that the package is read only for the locks and transactions that it wraps.
	Dependency bool
	// Reads reports whether the bodies of an imported package were read.
	Reads func(path string) bool
	// Imported returns the graph of a function of such a package, or nil.
	Imported func(name string) *flow.Func
}

type lowerer struct {
	Input
	*namer
	unit        *flow.Unit
	drafts      []*draft
	byName      map[string]*draft
	rows        map[string]*model.Row
	conversions map[flow.Conversion]bool
	promoted    map[string]bool
}

// Package returns the event graphs of the functions that matter.
func Package(in Input) *flow.Unit {
	l := &lowerer{
		Input: in, namer: newNamer(in.Pkg, in.Reads), unit: &flow.Unit{},
		byName: map[string]*draft{}, rows: map[string]*model.Row{},
		conversions: map[flow.Conversion]bool{}, promoted: map[string]bool{},
	}
	l.unit.Prefix = l.pkgName(in.Pkg)
	files, decls := l.chooseBodies()
	if len(decls) == 0 && in.Dependency {
		return l.unit
	}
	prog := ssa.NewProgram(in.Fset, 0)
	for _, imported := range in.Pkg.Imports() {
		prog.CreatePackage(imported, nil, nil, true)
	}
	pkg := prog.CreatePackage(in.Pkg, files, in.Info, false)
	pkg.Build()

	l.translate(pkg.Func("init"), l.pkgName(in.Pkg)+".init")
	for _, decl := range decls {
		if fn := prog.FuncValue(in.Info.Defs[decl.Name].(*types.Func)); fn != nil {
			l.translate(fn, l.ssaName(fn))
		}
	}
	l.spreadEffects()
	for _, d := range l.drafts {
		if d.kept() {
			l.unit.Funcs = append(l.unit.Funcs, l.prune(d))
		}
	}
	markEntries(l.unit)
	return l.unit
}

func (l *lowerer) row(name string) *model.Row {
	row, seen := l.rows[name]
	if !seen {
		row = l.Models.Lookup(name)
		l.rows[name] = row
	}
	return row
}

// markEntries marks the functions that may run other than by a plain call from this package.
func markEntries(unit *flow.Unit) {
	called, referenced := map[string]bool{}, map[string]bool{}
	for _, fn := range unit.Funcs {
		if fn.Has(flow.Test) {
			continue
		}
		for _, c := range fn.Consts {
			if c.Form == flow.FuncRef {
				referenced[c.Text] = true
			}
		}
		for in := range fn.All {
			switch {
			case in.Op == flow.OpClosure, in.Op == flow.OpCall && in.Has(flow.Go):
				referenced[in.Name] = true
			case in.Op == flow.OpCall && in.Name != fn.Name:
				called[in.Name] = true
			}
		}
	}
	for _, fn := range unit.Funcs {
		if referenced[fn.Name] || !called[fn.Name] || token.IsExported(flow.Last(fn.Name)) {
			fn.Is |= flow.Entry
		}
	}
}
