package leasecheck

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
)

// noExpiry reports a hand-made Redis lock that is set with no time to live.
func noExpiry(seen *engine.Result) (findings []finding.Finding) {
	for _, claim := range seen.Claims {
		findings = append(findings, finding.Finding{
			Rule: "no-expiry", At: claim.At,
			Message: fmt.Sprintf("%s is locked with no time to live%s, so a crash blocks the key for ever: "+
				"give the expiry in the same command, or use runtime's Lock", claim.Lock.Label, claim.Via),
		})
	}
	return findings
}
