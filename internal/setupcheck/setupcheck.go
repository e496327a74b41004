// Package setupcheck reports mistakes in a project's use of lockvet itself:
// malformed ignore comments, and a runtime that disagrees with the configuration.
package setupcheck

import (
	"path/filepath"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/rules"
)

// New returns the analyzer for one configuration.
func New(cfg *config.Config) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "setupcheck",
		Doc:        "check ignore comments, and that the runtime's order and key limit are the analyzer's",
		ResultType: reflect.TypeFor[*finding.Outcome](),
		Run: func(pass *analysis.Pass) (any, error) {
			directives := ignore.Parse(pass.Fset, pass.Files)
			findings := mismatches(pass, cfg)
			for _, d := range directives {
				if d.Problem != "" {
					findings = append(findings, finding.Finding{
						Rule:    rules.BadIgnore,
						At:      d.At,
						Message: "this comment silences nothing: " + d.Problem + "; write //lockvet:ignore RULE reason",
					})
				}
			}
			return finding.Report(pass, cfg, directives, findings), nil
		},
	}
}

// origin names the settings in a message.
func origin(cfg *config.Config) string {
	if cfg.File == "" {
		return "lockvet's default"
	}
	return filepath.Base(cfg.File)
}
