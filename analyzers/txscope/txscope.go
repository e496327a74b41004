package txscope

import (
	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/engine"
)

// Analyzer takes its settings from the .lockvet.yml of the module that it checks, if there is one.
var Analyzer = New(engine.Analyzer)

// New returns the analyzer on an engine that has settings of its own. It serves lockvet's drivers; others use [Analyzer].
func New(base *analysis.Analyzer) *analysis.Analyzer {
	return engine.Check("txscope", "report transactions that outlast their lock, stay open, are bypassed, or are used after their end", base,
		earlyUnlock, lockInTx, txLeak, txBypass, txAfterEnd, txGoroutine)
}
