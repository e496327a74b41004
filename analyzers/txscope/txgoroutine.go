package txscope

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// txGoroutine reports a goroutine that uses a transaction which ends without waiting for it.
func txGoroutine(seen *engine.Result) (findings []finding.Finding) {
	for _, e := range seen.TxEvents {
		if e.What == observe.GoroutineOutlives {
			findings = append(findings, finding.Finding{
				Rule: "tx-goroutine", At: e.At, Bug: e.Bug(),
				Message: fmt.Sprintf("goroutine uses a transaction (%s%s) that ends without waiting for it (%s), so its statements may be lost: wait for it first",
					e.BegunAt, e.Via, e.EndedAt),
				Steps: []finding.Step{e.BeginStep(), {At: e.At, Note: "the goroutine starts"}, {At: e.EndedAt, Note: "the transaction ends"}},
			})
		}
	}
	return findings
}
