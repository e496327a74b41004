// Package golangci makes lockvet a module plugin of golangci-lint v2.
//
// The files .custom-gcl.yml and .golangci.yml in this directory are ready to copy.
package golangci

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/suite"
)

const linterName = "lockvet"

func init() { register.Plugin(linterName, New) }

type plugin struct {
	// settings is the plugin's part of golangci-lint's configuration, as JSON.
	settings []byte
}

// New returns the plugin. Its settings have the schema of .lockvet.yml; with none, it reads that file.
func New(settings any) (register.LinterPlugin, error) {
	text, err := json.Marshal(settings)
	return plugin{text}, err
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	root, err := config.ModuleRoot(".")
	if err != nil {
		return nil, err
	}
	cfg, err := p.configuration(root)
	if err != nil {
		return nil, err
	}
	// golangci-lint keys its caches of facts and issues by the names of analyzers, and knows
	// nothing of .lockvet.yml. Facts hold absolute paths, so they must not serve another checkout.
	stamp := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", root, cfg.Dir, cfg.Text))
	analyzers := suite.New(cfg)
	analyzers.Engine.Name = fmt.Sprintf("%s_%x", linterName, stamp[:8])
	return []*analysis.Analyzer{analyzers.Engine, combine(analyzers)}, nil
}

func (p plugin) configuration(root string) (*config.Config, error) {
	if slices.Contains([]string{"null", "{}"}, string(p.settings)) {
		return project.Settings()
	}
	cfg, err := config.ParseEmbedded("linters.settings.custom.lockvet.settings", root, p.settings)
	if err != nil {
		return nil, err
	}
	return cfg, project.CheckNames(cfg)
}

// combine returns one analyzer for all rules, since golangci-lint puts any name but the linter's before each message.
func combine(analyzers *suite.Suite) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     linterName,
		Doc:      "find deadlocks and misuse of locks and transactions",
		Requires: []*analysis.Analyzer{analyzers.Engine},
		Run: func(pass *analysis.Pass) (any, error) {
			inner := *pass
			inner.Report = func(d analysis.Diagnostic) {
				// Each note would become an issue of its own, which //nolint misses.
				d.Related = nil
				pass.Report(d)
			}
			for _, reporter := range analyzers.Reporters {
				if _, err := reporter.Run(&inner); err != nil {
					return nil, err
				}
			}
			return nil, nil
		},
	}
}
