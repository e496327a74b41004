// Package unit type-checks and analyses one package, for the vet tool and the standalone command alike.
package unit

import (
	"errors"
	"go/ast"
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
	Sizes  types.Sizes
	Import Importer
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
	Types  *types.Package
	source Source
	fset   *token.FileSet
	files  []*ast.File
	info   *types.Info
}

// Check parses and type-checks a package. With an error it still returns the types that it could make out.
func Check(fset *token.FileSet, src Source) (*Package, error) {
	p := &Package{source: src, fset: fset}
	size := 0
	var syntaxErrors, typeErrors []error
	for _, name := range src.Files {
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if file != nil {
			p.files, size = append(p.files, file), size+int(file.FileEnd-file.FileStart)
		}
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			err = list[0]
		}
		if err != nil {
			syntaxErrors = append(syntaxErrors, err)
		}
	}
	p.info = newInfo(size)
	checker := types.Config{
		Importer:  src.Import,
		Sizes:     src.Sizes,
		GoVersion: src.GoVersion,
		Error:     func(err error) { typeErrors = append(typeErrors, err) },
	}
	p.Types, _ = checker.Check(src.Path, fset, p.files, p.info) // Error has seen the first error too.
	errs := syntaxErrors
	if len(errs) == 0 {
		errs = typeErrors
	}
	return p, errors.Join(errs[:min(len(errs), maxErrors)]...)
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
