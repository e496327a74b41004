package lockorder

import (
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/sourcetext"
)

// cycle reports locks that different paths take in conflicting orders.
func cycle(seen *engine.Result) (findings []finding.Finding) {
	files := sourcetext.Files{}
	for _, ring := range seen.Cycles {
		// Most drivers leave out the findings in generated files.
		ring = ring.BlameEditable(func(edge order.Edge) bool { return !files.Generated(edge.Witnesses[0].At.File) })
		findings = append(findings, ring.Finding())
	}
	return findings
}
