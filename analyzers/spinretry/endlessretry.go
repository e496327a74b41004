package spinretry

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
)

// endlessRetry reports a lock retry that only success can end.
func endlessRetry(seen *engine.Result) (findings []finding.Finding) {
	for _, retry := range seen.Retries {
		if retry.Ends {
			continue
		}
		cure := "give the loop a way out"
		if retry.Lock.Distributed {
			cure += ", or use runtime's Lock, whose wait is bounded"
		}
		findings = append(findings, finding.Finding{
			Rule: "endless-retry", At: retry.At, Bug: retry.Bug(),
			Message: fmt.Sprintf("%s is retried with no cap, deadline or cancellation (%s%s), so one stuck holder hangs every caller: %s",
				retry.Lock.Label, retry.Lock.TakenAt, retry.Via, cure),
			Steps: []finding.Step{retry.Lock.Step(), {At: retry.At, Note: "it is tried again"}},
		})
	}
	return findings
}
