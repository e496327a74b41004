package unit

import (
	"fmt"
	"go/types"
	"os"
	"reflect"
	"runtime/debug"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/suite"
)

// A Result is what is kept of a package once it has been analysed.
type Result struct {
	// Fact is what importers need, or nil.
	Fact     analysis.Fact
	Findings []finding.Finding
	// Graphs hold the lock order of the package and of each that it imports.
	Graphs []*order.Graph
	// Directives are the package's ignore comments. Used holds those, of any package, that had an effect here.
	Directives, Used []ignore.Directive
}

// Analyse runs the suite on a package that has no errors. facts holds those of its imports, by path.
func (p *Package) Analyse(s *suite.Suite, facts map[string]analysis.Fact) (result *Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("%s: internal error, which is a bug in lockvet: %v\n%s", p.source.Path, cause, debug.Stack())
		}
	}()
	result = &Result{Directives: ignore.Parse(p.fset, p.files)}
	pass := p.pass(facts, result)
	run := func(a *analysis.Analyzer) error {
		pass.Analyzer = a
		value, err := a.Run(pass)
		pass.ResultOf[a] = value
		return err
	}
	if err := run(s.Engine); err != nil {
		return nil, fmt.Errorf("%s: %w", p.source.Path, err)
	}
	shared := pass.ResultOf[s.Engine].(*engine.Result)
	result.Graphs, result.Used = shared.Graphs, append(result.Used, shared.UsedIgnores...)
	for _, reporter := range s.Reporters {
		if err := run(reporter); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", p.source.Path, reporter.Name, err)
		}
		outcome := pass.ResultOf[reporter].(*finding.Outcome)
		result.Findings = append(result.Findings, outcome.Findings...)
		result.Used = append(result.Used, outcome.Used...)
	}
	result.Findings = finding.Distinct(result.Findings)
	if !Describe(p.source.Path, p.source.Module, nil).Own {
		// The module cache and the standard library are not the user's to edit.
		for i := range result.Findings {
			result.Findings[i].Fix = nil
		}
	}
	return result, nil
}

// pass returns a pass that keeps its package fact in result.
func (p *Package) pass(facts map[string]analysis.Fact, result *Result) *analysis.Pass {
	return &analysis.Pass{
		Fset:       p.fset,
		Files:      p.files,
		Pkg:        p.types,
		TypesInfo:  p.info,
		TypesSizes: sizes,
		Module:     p.source.Module,
		ResultOf:   map[*analysis.Analyzer]any{},
		ReadFile:   os.ReadFile,
		// The findings are taken from the analyzers' results, where their places are still plain.
		Report:            func(analysis.Diagnostic) {},
		ExportPackageFact: func(fact analysis.Fact) { result.Fact = fact },
		ImportPackageFact: func(imported *types.Package, into analysis.Fact) bool {
			fact := facts[imported.Path()]
			if fact != nil {
				reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
			}
			return fact != nil
		},
		AllPackageFacts: func() []analysis.PackageFact {
			var all []analysis.PackageFact
			for _, imported := range p.types.Imports() {
				if fact := facts[imported.Path()]; fact != nil {
					all = append(all, analysis.PackageFact{Package: imported, Fact: fact})
				}
			}
			return all
		},
	}
}
