package standalone

import (
	"go/token"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/suite"
	"github.com/lockvet/lockvet/internal/unit"
)

// maxWorkers bounds memory, which grows with the number of packages under way.
const maxWorkers = 8

// execute runs the jobs, each after those that it needs. The syntax of a package is dropped when its job ends.
func (p *plan) execute(opts Options) {
	shared := newUniverse(token.NewFileSet(), slices.DeleteFunc(slices.Clone(p.all), isTestVariant))
	for _, j := range p.jobs {
		if !importsTestVariant(j.Package) {
			shared.load(j.Package)
		}
	}
	var (
		analyzers = suite.New(opts.Config)
		workers   = make(chan struct{}, min(runtime.GOMAXPROCS(0), maxWorkers))
		running   sync.WaitGroup
	)
	for _, j := range p.jobs {
		running.Go(func() {
			defer close(j.done)
			for _, need := range j.needs {
				<-need.done
			}
			workers <- struct{}{}
			defer func() { <-workers }()
			j.result, j.err = j.run(shared, analyzers)
		})
	}
	for i, j := range p.jobs {
		opts.Progress(i, len(p.jobs))
		<-j.done
	}
	running.Wait()
}

func (j *job) run(u *universe, analyzers *suite.Suite) (*unit.Result, error) {
	if importsTestVariant(j.Package) {
		// An external test sees other packages under the same paths than everything else does.
		u = newUniverse(token.NewFileSet(), slices.Collect(packages.Postorder([]*packages.Package{j.Package})))
		u.load(j.Package)
	}
	pkg, err := unit.Check(u.fset, u.source(j.Package))
	if err != nil {
		return nil, err
	}
	facts := map[string]analysis.Fact{}
	for path, need := range j.needs {
		if need.result != nil && need.result.Fact != nil {
			facts[path] = need.result.Fact
		}
	}
	return pkg.Analyse(analyzers, facts)
}

func isTestVariant(pkg *packages.Package) bool { return pkg.ForTest != "" }

func importsTestVariant(pkg *packages.Package) bool {
	for _, imported := range pkg.Imports {
		if isTestVariant(imported) {
			return true
		}
	}
	return false
}
