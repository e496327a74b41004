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
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/services"
	"github.com/lockvet/lockvet/internal/setupcheck"
	"github.com/lockvet/lockvet/internal/sourcetext"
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
	observe := e.Run
	e.Run = func(pass *analysis.Pass) (any, error) {
		result, err := observe(pass)
		if err == nil {
			blameHandWritten(result.(*engine.Result).Cycles)
		}
		return result, err
	}
	return &Suite{
		Engine:    e,
		Reporters: []*analysis.Analyzer{lockorder.New(e), txscope.New(e), spinretry.New(e), leasecheck.New(e), setupcheck.New(cfg)},
	}
}

// blameHandWritten moves the blame for cycles out of generated files, whose findings most drivers leave out.
func blameHandWritten(cycles []order.Cycle) {
	files := sourcetext.Files{}
	for i, cycle := range cycles {
		cycles[i] = services.BlameEditable(cycle, func(edge order.Edge) bool { return !files.Generated(edge.Witnesses[0].At.File) })
	}
}
