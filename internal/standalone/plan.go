package standalone

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/unit"
)

// A job is one package whose source is read.
type job struct {
	*packages.Package
	// reports says that the user asked for its findings.
	reports bool
	// needs holds the jobs of its imports, by path.
	needs map[string]*job

	done   chan struct{} // closed once result and err are set
	result *unit.Result
	err    error
}

// A plan is the go command's answer, and the work that follows from it.
type plan struct {
	// all holds every package, and jobs those that are read. In both, imports come first.
	all  []*packages.Package
	jobs []*job
}

func buildFlags(opts Options) []string {
	if opts.Tags == "" {
		return nil
	}
	return []string{"-tags=" + opts.Tags}
}

// list asks the go command for the packages and their export data. It parses nothing.
func list(opts Options) (*plan, error) {
	patterns, err := expand(opts.Patterns)
	if err != nil {
		return nil, err
	}
	roots, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedImports | packages.NeedDeps |
			packages.NeedExportFile | packages.NeedModule | packages.NeedForTest | packages.NeedTypesSizes,
		Tests: opts.Tests,
		// The go command otherwise spends a quarter of its time collecting garbage. The user's own setting comes later, and wins.
		Env:        append([]string{"GOGC=400"}, os.Environ()...),
		BuildFlags: buildFlags(opts),
	}, patterns...)
	if err != nil {
		return nil, errors.New(strings.TrimSpace(err.Error()))
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(opts.Patterns, " "))
	}
	roots = withoutRepeats(roots)
	for _, root := range roots {
		if !isOwn(root) {
			// Whoever names a dependency wants it checked.
			opts.Config.Include = append(opts.Config.Include, root.PkgPath)
		} else if root.Module != nil {
			if err := project.CheckGoverns(opts.Config, root.Module.Dir); err != nil {
				return nil, err
			}
		}
	}
	return newPlan(opts.Config, roots), nil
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
		if root.ForTest != "" {
			dropped[root.ForTest+".test"] = true
		}
		if root.ForTest == root.PkgPath {
			dropped[root.PkgPath] = true
		}
	}
	return slices.DeleteFunc(roots, func(p *packages.Package) bool { return p.ForTest == "" && dropped[p.ID] })
}

func newPlan(cfg *config.Config, roots []*packages.Package) *plan {
	p := &plan{all: slices.Collect(packages.Postorder(roots))}
	plain := map[string]*packages.Package{}
	for _, pkg := range p.all {
		if pkg.ForTest == "" {
			plain[pkg.PkgPath] = pkg
		}
	}
	jobs := map[*packages.Package]*job{}
	var add func(*packages.Package) *job
	add = func(pkg *packages.Package) *job {
		if j, seen := jobs[pkg]; seen {
			return j
		}
		jobs[pkg] = nil
		if len(pkg.CompiledGoFiles) == 0 || !engine.Reads(cfg, describe(pkg)) {
			return nil
		}
		j := &job{Package: pkg, needs: map[string]*job{}, done: make(chan struct{})}
		for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
			imported := pkg.Imports[path]
			// A package that is only recompiled for another's test has the same source, and so the same fact.
			if original := plain[imported.PkgPath]; original != nil && imported.ForTest != imported.PkgPath {
				imported = original
			}
			if need := add(imported); need != nil {
				j.needs[imported.PkgPath] = need
			}
		}
		jobs[pkg], p.jobs = j, append(p.jobs, j)
		return j
	}
	for _, root := range roots {
		if j := add(root); j != nil {
			j.reports = true
		}
	}
	return p
}

func describe(pkg *packages.Package) engine.Package {
	var imports []string
	for _, imported := range pkg.Imports {
		imports = append(imports, imported.PkgPath)
	}
	slices.Sort(imports)
	return unit.Describe(pkg.PkgPath, module(pkg), imports)
}

func isOwn(pkg *packages.Package) bool { return describe(pkg).Own }

func module(pkg *packages.Package) *analysis.Module {
	if pkg.Module == nil {
		return unit.Module(pkg.PkgPath, "", "")
	}
	return unit.Module(pkg.PkgPath, pkg.Module.Path, pkg.Module.Version)
}
