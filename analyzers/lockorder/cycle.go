package lockorder

import (
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
)

// cycle reports locks that different paths take in conflicting orders.
func cycle(seen *engine.Result) (findings []finding.Finding) {
	for _, ring := range seen.Cycles {
		findings = append(findings, ring.Finding())
	}
	return findings
}
