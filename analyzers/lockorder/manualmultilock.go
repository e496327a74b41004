package lockorder

import (
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// manualMultiLock reports distributed locks that are taken one by one.
func manualMultiLock(seen *engine.Result) (findings []finding.Finding) {
	for _, n := range seen.Nestings {
		if n.Held.Distributed && n.Taken.Distributed && n.Relation != observe.Same {
			findings = append(findings, nested("manual-multilock", n, "the first is held while the second is waited for: take both in one MultiLock"))
		}
	}
	return findings
}
