package leasecheck

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// releaseContext reports a release with a context that may be cancelled by then.
func releaseContext(seen *engine.Result) (findings []finding.Finding) {
	for _, release := range seen.Releases {
		if release.Weakness == observe.Cancellable {
			findings = append(findings, finding.Finding{
				Rule: "release-context", At: release.At,
				Message: fmt.Sprintf("%s (locked at %s) is released with a context that may be cancelled by then, so the key stays until it expires: "+
					"pass context.WithoutCancel of it", release.Lock.Label, release.Lock.TakenAt),
			})
		}
	}
	return findings
}
