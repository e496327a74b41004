package lockorder

import (
	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/engine"
)

// Analyzer takes its settings from the .lockvet.yml of the module that it checks, if there is one.
var Analyzer = New(engine.Analyzer)

// New returns the analyzer on an engine that has settings of its own. It serves lockvet's drivers; others use [Analyzer].
func New(base *analysis.Analyzer) *analysis.Analyzer {
	return engine.Check("lockorder", "report locks taken in a dangerous order, taken twice, kept, or outlived by a goroutine", base,
		classOrder, cycle, sameClass, relock, lockLeak, uncheckedLock, goroutineEscape, tooManyKeys, manualMultiLock)
}
