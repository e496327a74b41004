package standalone

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/unit"
)

// A universe gives the types of imported packages: from export data where there is any, and else from their declarations.
type universe struct {
	fset *token.FileSet
	// types holds every package that is no test variant, by path. It does not change once jobs run.
	types map[string]func() (*types.Package, error)
}

func newUniverse(p *plan) *universe {
	u := &universe{token.NewFileSet(), map[string]func() (*types.Package, error){}}
	exportFiles := map[string]string{}
	for _, pkg := range p.all {
		if pkg.ExportFile != "" {
			exportFiles[pkg.PkgPath] = pkg.ExportFile
		} else if !isTestVariant(pkg) {
			u.types[pkg.PkgPath] = sync.OnceValues(func() (*types.Package, error) { return u.view().declarations(pkg) })
		}
	}
	// Reading export data adds to the packages that it mentions, so all of it is read before any is shared.
	exports := unit.Exports(u.fset, exportFiles)
	readImports := func(pkg *packages.Package) {
		for _, imported := range pkg.Imports {
			if u.types[imported.PkgPath] == nil && imported.ExportFile != "" {
				read, err := exports(imported.PkgPath)
				u.types[imported.PkgPath] = func() (*types.Package, error) { return read, err }
			}
		}
	}
	for _, pkg := range p.all {
		if pkg.ExportFile == "" {
			readImports(pkg)
		}
	}
	for _, j := range p.jobs {
		readImports(j.Package)
	}
	return u
}

// A view is the universe as one job sees it. An external test sees variants of packages, which are dropped with its job.
type view struct {
	*universe
	variants map[*packages.Package]*types.Package
}

func (u *universe) view() view { return view{u, map[*packages.Package]*types.Package{}} }

func (v view) source(pkg *packages.Package) unit.Source {
	src := unit.Source{
		Path:   pkg.PkgPath,
		Files:  pkg.CompiledGoFiles,
		Module: module(pkg),
		Import: func(path string) (*types.Package, error) { return v.imported(pkg.Imports[path]) },
	}
	if pkg.Module != nil && pkg.Module.GoVersion != "" {
		src.GoVersion = "go" + pkg.Module.GoVersion
	}
	return src
}

func (v view) imported(pkg *packages.Package) (_ *types.Package, err error) {
	switch {
	case pkg == nil:
		return nil, errors.New("the go command could not load it")
	case !isTestVariant(pkg):
		return v.types[pkg.PkgPath]()
	case v.variants[pkg] == nil:
		v.variants[pkg], err = v.declarations(pkg)
	}
	return v.variants[pkg], err
}

func (v view) declarations(pkg *packages.Package) (*types.Package, error) {
	if len(pkg.CompiledGoFiles) == 0 {
		return nil, fmt.Errorf("package %s is missing", pkg.PkgPath)
	}
	return unit.Declarations(v.fset, v.source(pkg)), nil
}
