package standalone

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/engine"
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
	// afterErrors says that a package below it has errors.
	afterErrors bool
}

// A plan is the go command's answer, and the work that follows from it.
type plan struct {
	// all holds every package, and jobs those that are read. In both, imports come first.
	all  []*packages.Package
	jobs []*job
}

func newPlan(cfg *config.Config, roots []*packages.Package) *plan {
	p := &planner{
		plan: plan{all: slices.Collect(packages.Postorder(roots))}, cfg: cfg,
		plain: map[string]*packages.Package{}, tested: map[string]*packages.Package{},
		planned: map[*packages.Package]*job{}, started: map[*packages.Package]bool{},
	}
	for _, pkg := range p.all {
		if !isTestVariant(pkg) && len(pkg.CompiledGoFiles) > 0 {
			p.plain[pkg.PkgPath] = pkg
		} else if hasOwnTests(pkg) {
			p.tested[pkg.PkgPath] = pkg
		}
	}
	for _, root := range roots {
		if j := p.add(root); j != nil {
			j.reports = true
		}
	}
	return &p.plan
}

type planner struct {
	plan
	cfg *config.Config
	// plain and tested hold the packages without and with their test files, by path.
	plain, tested map[string]*packages.Package
	planned       map[*packages.Package]*job
	started       map[*packages.Package]bool
}

// add plans the job of a package, or returns nil if it is not read.
func (p *planner) add(pkg *packages.Package) *job {
	if j, done := p.planned[pkg]; done {
		return j
	}
	if len(pkg.CompiledGoFiles) == 0 || !engine.Reads(p.cfg, describe(pkg)) {
		p.planned[pkg] = nil
		return nil
	}
	p.started[pkg] = true
	j := &job{Package: pkg, needs: map[string]*job{}, done: make(chan struct{})}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		imported := pkg.Imports[path]
		if need := p.add(p.standIn(imported)); need != nil {
			j.needs[imported.PkgPath] = need
		}
	}
	// The tests of an import may have led back here.
	if p.planned[pkg] == nil {
		p.planned[pkg], p.jobs = j, append(p.jobs, j)
	}
	return p.planned[pkg]
}

// standIn returns the variant of an import whose fact is used. Test files add nothing to what importers see, so
// a package is analysed once, with them. Only tests that import each other's packages force a run without.
func (p *planner) standIn(imported *packages.Package) *packages.Package {
	if tested := p.tested[imported.PkgPath]; tested != nil && (!p.started[tested] || p.planned[tested] != nil) {
		return tested
	}
	return cmp.Or(p.plain[imported.PkgPath], imported)
}
