package leasecheck

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// unsafeRelease reports a release of a hand-made Redis lock that can delete another holder's.
func unsafeRelease(seen *engine.Result) (findings []finding.Finding) {
	for _, release := range seen.Releases {
		var how, cure string
		switch release.Weakness {
		case observe.Unconditional:
			how, cure = "is deleted whoever holds it by then", "compare and delete in one script"
		case observe.ConstantOwner:
			how, cure = "has the same owner value for every holder", "use a random token"
		default:
			continue
		}
		findings = append(findings, finding.Finding{
			Rule: "unsafe-release", At: release.At,
			Message: fmt.Sprintf("%s (locked at %s%s) %s, so after an expiry the release frees the next holder's lock: %s, or use runtime's Lock",
				release.Lock.Label, release.Lock.TakenAt, release.Via, how, cure),
			Steps: []finding.Step{release.Lock.Step(), {At: release.At, Note: "its owner is not told apart"}},
		})
	}
	return findings
}
