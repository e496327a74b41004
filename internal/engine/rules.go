package engine

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/finding"
)

// A Rule picks its findings out of what the engine saw.
type Rule func(*Result) []finding.Finding

// Check returns an analyzer that applies rules to the results of an engine.
func Check(name, doc string, engine *analysis.Analyzer, rules ...Rule) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       name,
		Doc:        doc,
		Requires:   []*analysis.Analyzer{engine},
		ResultType: reflect.TypeFor[*finding.Outcome](),
		Run: func(pass *analysis.Pass) (any, error) {
			result := pass.ResultOf[engine].(*Result)
			var findings []finding.Finding
			for _, rule := range rules {
				findings = append(findings, rule(result)...)
			}
			return finding.Report(pass, result.Config, result.Ignores, findings), nil
		},
	}
}
