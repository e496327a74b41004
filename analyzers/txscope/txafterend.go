package txscope

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// txAfterEnd reports a use of a transaction that has ended.
func txAfterEnd(seen *engine.Result) (findings []finding.Finding) {
	for _, e := range seen.TxEvents {
		ended, cure := "committed", "move this before the commit, or use the pool"
		if e.What == observe.UsedAfterRollback {
			ended, cure = "rolled back", "return after the rollback"
		} else if e.What != observe.UsedAfterCommit {
			continue
		}
		findings = append(findings, finding.Finding{
			Rule: "tx-after-end", At: e.At, Bug: e.Bug(),
			Message: fmt.Sprintf("the transaction is used after it was %s (%s%s), so this fails: %s", ended, e.EndedAt, e.Via, cure),
			Steps:   []finding.Step{{At: e.EndedAt, Note: "the transaction ends"}, {At: e.At, Note: "it is used"}},
		})
	}
	return findings
}
