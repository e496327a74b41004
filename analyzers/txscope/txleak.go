package txscope

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// txLeak reports a path on which a transaction is neither committed nor rolled back.
func txLeak(seen *engine.Result) (findings []finding.Finding) {
	for _, e := range seen.TxEvents {
		if e.What == observe.LeftOpen {
			findings = append(findings, finding.Finding{
				Rule: "tx-leak", At: e.At,
				Message: fmt.Sprintf("this path leaves the transaction (%s) neither committed nor rolled back, so it keeps its connection and its row locks: "+
					"defer its Rollback straight after it begins", e.BegunAt),
				Steps: []finding.Step{e.BeginStep(), {At: e.At, Note: "it is left open"}},
			})
		}
	}
	return findings
}
