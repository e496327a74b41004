package lockorder

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// lockLeak reports a path that keeps a lock.
func lockLeak(seen *engine.Result) (findings []finding.Finding) {
	for _, leak := range seen.Leaks {
		lock := leak.Lock
		var what string
		switch leak.How {
		case observe.Returns:
			what = fmt.Sprintf("returns with %s held (%s), which other paths release", lock.Label, lock.TakenAt)
		case observe.GoesRound:
			what = fmt.Sprintf("goes round the loop with %s held (%s), which other paths release", lock.Label, lock.TakenAt)
		case observe.Fails:
			what = fmt.Sprintf("returns an error with %s held (%s), which the caller cannot release", lock.Label, lock.TakenAt)
		case observe.NeverReleased:
			what = lock.Label + " is locked here and never released"
		}
		consequence := "the next to lock it waits for ever: defer the unlock, or unlock on every path"
		if lock.Distributed {
			consequence = "everybody else waits until it expires: defer its release, or use runtime's Do"
		}
		findings = append(findings, finding.Finding{
			Rule: "lock-leak", At: leak.At, Bug: lock.Bug(), Message: what + "; " + consequence,
			Steps: []finding.Step{lock.Step(), {At: leak.At, Note: "it is kept"}},
		})
	}
	return findings
}
