package standalone

import (
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/suite"
	"github.com/lockvet/lockvet/internal/unit"
)

// maxWorkers bounds memory, which grows with the number of packages under way.
const maxWorkers = 8

// execute runs the jobs, each after those that it needs. The syntax of a package is dropped when its job ends.
func (p *plan) execute(opts Options) {
	var (
		shared    = newUniverse(p)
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

// run analyses the package. With an error it may still have a result.
func (j *job) run(u *universe, analyzers *suite.Suite) (*unit.Result, error) {
	src := u.view().source(j.Package)
	for _, need := range j.needs {
		j.afterErrors = j.afterErrors || need.err != nil || need.afterErrors
	}
	src.AfterErrors = j.afterErrors
	pkg, err := unit.Check(u.fset, src)
	if err != nil && hasOwnTests(j.Package) {
		// A broken test hides nothing in the package, or from its importers.
		src.Files = slices.DeleteFunc(slices.Clone(src.Files), isTest)
		if plain, plainErr := unit.Check(u.fset, src); plainErr == nil {
			result, failure := plain.Analyse(analyzers, j.facts())
			return result, errors.Join(err, failure)
		}
	}
	if err != nil {
		return nil, err
	}
	return pkg.Analyse(analyzers, j.facts())
}

// facts returns those of the package's imports, by path.
func (j *job) facts() map[string]analysis.Fact {
	facts := map[string]analysis.Fact{}
	for path, need := range j.needs {
		if need.result != nil && need.result.Fact != nil {
			facts[path] = need.result.Fact
		}
	}
	return facts
}
