package lockorder

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
)

// uncheckedLock reports work, or an unlock, that runs although acquiring failed.
func uncheckedLock(seen *engine.Result) (findings []finding.Finding) {
	for _, u := range seen.Unchecked {
		runs := "the guarded work"
		if u.Unlocks {
			runs = "the code up to the unlock"
		}
		cure := "check every result and leave if it failed"
		if u.Lock.Distributed {
			cure += ", or use runtime's Do"
		}
		findings = append(findings, finding.Finding{
			Rule: "unchecked-lock", At: u.At, Bug: u.Lock.Bug(),
			Message: fmt.Sprintf("locking %s can fail, yet %s runs all the same (%s%s), so two holders can overlap: %s", u.Lock.Label, runs, u.RunsAt, u.Via, cure),
			Steps:   []finding.Step{{At: u.At, Note: "locking fails"}, {At: u.RunsAt, Note: "this runs without the lock"}},
		})
	}
	return findings
}
