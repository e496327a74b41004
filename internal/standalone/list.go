package standalone

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/unit"
)

// ask returns the go command's word on some packages and all that they import.
func ask(opts Options, mode packages.LoadMode, tests bool, patterns ...string) ([]*packages.Package, error) {
	cfg := &packages.Config{
		Mode:  mode | packages.NeedName | packages.NeedImports | packages.NeedDeps,
		Tests: tests,
		// The go command otherwise spends a quarter of its time collecting garbage. The user's own setting comes later, and wins.
		Env: append([]string{"GOGC=400"}, os.Environ()...),
	}
	if opts.Tags != "" {
		cfg.BuildFlags = []string{"-tags=" + opts.Tags}
	}
	roots, err := packages.Load(cfg, patterns...)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(err.Error()))
	}
	return roots, nil
}

// list returns the packages that the user asked for. It compiles and parses nothing.
func list(opts Options) ([]*packages.Package, error) {
	patterns, err := expand(opts.Patterns)
	if err != nil {
		return nil, err
	}
	roots, err := ask(opts, packages.NeedFiles|packages.NeedModule|packages.NeedForTest, opts.Tests, patterns...)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(opts.Patterns, " "))
	}
	roots = withoutRepeats(roots)
	governed := map[string]bool{}
	for _, root := range roots {
		if !isOwn(root) {
			// Whoever names a dependency wants it checked.
			opts.Config.Include = append(opts.Config.Include, root.PkgPath)
		} else if root.Module != nil && !governed[root.Module.Dir] {
			governed[root.Module.Dir] = true
			if err := project.CheckGoverns(opts.Config, root.Module.Dir); err != nil {
				return nil, err
			}
		}
	}
	return roots, nil
}

// expand lets ./... mean every module below the directory of go.work, where the go command would refuse it.
func expand(patterns []string) ([]string, error) {
	i := slices.Index(patterns, "./...")
	if _, err := os.Stat("go.work"); i < 0 || err != nil {
		return patterns, nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var below []string
	for _, module := range project.ModuleDirs() {
		if relative, err := filepath.Rel(dir, module); err == nil && filepath.IsLocal(relative) {
			below = append(below, filepath.Join(module, "..."))
		}
	}
	if len(below) == 0 {
		return patterns, nil
	}
	return slices.Concat(patterns[:i], below, patterns[i+1:]), nil
}

// withoutRepeats drops generated test programs, and packages that are also there together with their tests.
func withoutRepeats(roots []*packages.Package) []*packages.Package {
	dropped := map[string]bool{}
	for _, root := range roots {
		if isTestVariant(root) {
			dropped[root.ForTest+".test"] = true
		}
		if hasOwnTests(root) {
			dropped[root.PkgPath] = true
		}
	}
	return slices.DeleteFunc(roots, func(p *packages.Package) bool { return !isTestVariant(p) && dropped[p.ID] })
}

// isTestVariant reports whether a package exists only in a test: it has test files, or imports one that does.
func isTestVariant(pkg *packages.Package) bool { return pkg.ForTest != "" }

// hasOwnTests reports whether pkg is a package together with the test files that are part of it.
func hasOwnTests(pkg *packages.Package) bool { return isTestVariant(pkg) && pkg.ForTest == pkg.PkgPath }

func describe(pkg *packages.Package) engine.Package {
	var imports []string
	for _, imported := range pkg.Imports {
		imports = append(imports, imported.PkgPath)
	}
	slices.Sort(imports)
	return unit.Describe(pkg.PkgPath, module(pkg), imports)
}

func isOwn(pkg *packages.Package) bool { return unit.Describe(pkg.PkgPath, module(pkg), nil).Own }

func module(pkg *packages.Package) *analysis.Module {
	if pkg.Module == nil {
		return unit.Module(pkg.PkgPath, "", "")
	}
	return unit.Module(pkg.PkgPath, pkg.Module.Path, pkg.Module.Version)
}
