package standalone

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/unit"
)

// A universe gives the types of imported packages, from export data wherever there is any.
// Types are shared, so all imports must be loaded before any is used concurrently.
type universe struct {
	fset    *token.FileSet
	exports unit.Importer
	loaded  map[*packages.Package]loaded
}

type loaded struct {
	types *types.Package
	err   error
}

// newUniverse returns a universe for pkgs, of which no two may have the same import path.
func newUniverse(fset *token.FileSet, pkgs []*packages.Package) *universe {
	files := map[string]string{}
	for _, pkg := range pkgs {
		files[pkg.PkgPath] = pkg.ExportFile
	}
	return &universe{fset, unit.Exports(fset, files), map[*packages.Package]loaded{}}
}

// load makes the imports of pkg available.
func (u *universe) load(pkg *packages.Package) {
	for _, imported := range pkg.Imports {
		if _, done := u.loaded[imported]; done {
			continue
		}
		var l loaded
		switch {
		case imported.ExportFile != "" || imported.PkgPath == "unsafe":
			l.types, l.err = u.exports.Import(imported.PkgPath)
		case len(imported.CompiledGoFiles) == 0:
			l.err = fmt.Errorf("package %s is missing", imported.PkgPath)
		default:
			// It does not compile, or an import does not. What it declares is often
			// enough to analyse its importers, and its errors are reported elsewhere.
			u.load(imported)
			checked, _ := unit.Check(u.fset, u.source(imported))
			l.types = checked.Types
		}
		u.loaded[imported] = l
	}
}

// source describes a package whose imports are loaded.
func (u *universe) source(pkg *packages.Package) unit.Source {
	src := unit.Source{
		Path:   pkg.PkgPath,
		Files:  pkg.CompiledGoFiles,
		Module: module(pkg),
		Sizes:  pkg.TypesSizes,
		Import: func(path string) (*types.Package, error) {
			l, ok := u.loaded[pkg.Imports[path]]
			if !ok {
				return nil, fmt.Errorf("the go command could not load %s", path)
			}
			return l.types, l.err
		},
	}
	if pkg.Module != nil && pkg.Module.GoVersion != "" {
		src.GoVersion = "go" + pkg.Module.GoVersion
	}
	return src
}
