// Package unit type-checks and analyses one package, for the vet tool and the standalone command alike.
package unit

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// maxErrors is how many errors of one package are worth reading.
const maxErrors = 10

// A Source is a package as the go command describes it.
type Source struct {
	Path, GoVersion string
	Files           []string
	// Module is nil for the standard library.
	Module *analysis.Module
	Import Importer
	// AfterErrors says that some package which it imports, directly or not, has errors.
	AfterErrors bool
}

// An Importer gives the package that an import declaration names.
type Importer func(path string) (*types.Package, error)

// Import implements [types.Importer].
func (i Importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return i(path)
}

// A Package is a type-checked Source.
type Package struct {
	types  *types.Package
	source Source
	fset   *token.FileSet
	files  []*ast.File
	info   *types.Info
}

var sizes = types.SizesFor("gc", build.Default.GOARCH)

// Check parses and type-checks a package.
func Check(fset *token.FileSet, src Source) (*Package, error) {
	files, errs := parse(fset, src.Files, parser.ParseComments)
	size := 0
	for _, file := range files {
		size += int(file.FileEnd - file.FileStart)
	}
	p := &Package{source: src, fset: fset, files: files, info: newInfo(size)}
	if len(errs) == 0 {
		checker := src.checker(func(err error) { errs = append(errs, err) })
		p.types, _ = checker.Check(src.Path, fset, files, p.info) // The first error is among errs too.
	}
	if len(errs) == 0 && src.AfterErrors {
		errs = p.untyped()
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs[:min(len(errs), maxErrors)]...)
	}
	return p, nil
}

// untyped looks for the use of a declaration that is broken in another package, which the type checker passes over in silence.
func (p *Package) untyped() []error {
	for _, file := range p.files {
		for node := range ast.Preorder(file) {
			switch node.(type) {
			case *ast.SelectorExpr, *ast.CallExpr, *ast.IndexExpr, *ast.CompositeLit, *ast.StarExpr:
				if typ := p.info.TypeOf(node.(ast.Expr)); typ == nil || typ.Underlying() == types.Typ[types.Invalid] {
					return []error{fmt.Errorf("%s: this depends on a declaration that has errors", p.fset.Position(node.Pos()))}
				}
			}
		}
	}
	return nil
}

// Declarations returns what a package offers its importers, as far as that can be made out. [Check] reports its errors.
func Declarations(fset *token.FileSet, src Source) *types.Package {
	files, _ := parse(fset, src.Files, 0)
	checker := src.checker(func(error) {})
	checker.IgnoreFuncBodies = true
	pkg, _ := checker.Check(src.Path, fset, files, nil)
	return pkg
}

func (src Source) checker(report func(error)) *types.Config {
	return &types.Config{Importer: src.Import, Sizes: sizes, GoVersion: src.GoVersion, Error: report}
}

// parse returns what can be read of the files, and the first error in each.
func parse(fset *token.FileSet, names []string, mode parser.Mode) (files []*ast.File, errs []error) {
	for _, name := range names {
		file, err := parser.ParseFile(fset, name, nil, mode|parser.SkipObjectResolution)
		if file != nil {
			files = append(files, file)
		}
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			err = list[0]
		}
		if err != nil {
			errs = append(errs, err)
		}
	}
	return files, errs
}

// newInfo returns maps with room for about size bytes of source, since growing them is a good part of type-checking.
func newInfo(size int) *types.Info {
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/14),
		Defs:         make(map[*ast.Ident]types.Object, size/150),
		Uses:         make(map[*ast.Ident]types.Object, size/22),
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   make(map[*ast.SelectorExpr]*types.Selection, size/120),
		FileVersions: map[*ast.File]string{},
	}
}
