// Package suite lists lockvet's analyzers, once for all drivers.
package suite

import (
	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/analyzers/leasecheck"
	"github.com/lockvet/lockvet/analyzers/lockorder"
	"github.com/lockvet/lockvet/analyzers/spinretry"
	"github.com/lockvet/lockvet/analyzers/txscope"
	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/setupcheck"
)

// A Suite is the analyzers for one configuration.
type Suite struct {
	// Engine is the only analyzer with a fact.
	Engine *analysis.Analyzer
	// Reporters need at most Engine, and each has a *finding.Outcome as its result.
	Reporters []*analysis.Analyzer
}

// New returns the suite for cfg.
func New(cfg *config.Config) *Suite {
	e := engine.New(config.Fixed(cfg))
	return &Suite{
		Engine:    e,
		Reporters: []*analysis.Analyzer{lockorder.New(e), txscope.New(e), spinretry.New(e), leasecheck.New(e), setupcheck.New(cfg)},
	}
}
