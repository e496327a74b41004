package leasecheck

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
)

// coarseKey reports one constant key around work on a single entity.
func coarseKey(seen *engine.Result) (findings []finding.Finding) {
	for _, coarse := range seen.CoarseLocks {
		findings = append(findings, finding.Finding{
			Rule: "coarse-key", At: coarse.At,
			Message: fmt.Sprintf("%s is one key for work on the entity %s, so all entities wait for each other: put it in the key",
				coarse.Lock.Label, coarse.Entity),
		})
	}
	return findings
}
