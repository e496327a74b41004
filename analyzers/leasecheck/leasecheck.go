package leasecheck

import (
	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/engine"
)

// Analyzer takes its settings from the .lockvet.yml of the module that it checks, if there is one.
var Analyzer = New(engine.Analyzer)

// New returns the analyzer on an engine that has settings of its own. It serves lockvet's drivers; others use [Analyzer].
func New(base *analysis.Analyzer) *analysis.Analyzer {
	return engine.Check("leasecheck", "report Redis locks that never expire or whose release can free another holder's lock", base,
		noExpiry, unsafeRelease, releaseContext, coarseKey)
}
