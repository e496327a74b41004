package lockorder

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// goroutineEscape reports a goroutine that works on after its lock is gone, or releases it a second time.
func goroutineEscape(seen *engine.Result) (findings []finding.Finding) {
	for _, e := range seen.Escapes {
		var message string
		switch lock := e.Lock; e.How {
		case observe.Outlives:
			message = fmt.Sprintf("goroutine started under %s (%s%s) is not waited for before the release (%s), so it works without the lock: "+
				"wait for it first, or let it take its own with runtime's Do", lock.Label, lock.TakenAt, e.Via, e.ReleasedAt)
		case observe.ReleasedTwice:
			message = fmt.Sprintf("%s (%s%s) is released by this goroutine and by its starter (%s), so the first release ends it under the other: "+
				"let only one of them release it", lock.Label, lock.TakenAt, e.Via, e.ReleasedAt)
		case observe.HandedOver:
			message = fmt.Sprintf("%s (%s%s) is left to this goroutine to release, but its starter works on (%s), perhaps without the lock: "+
				"finish that work before starting it", lock.Label, lock.TakenAt, e.Via, e.ReleasedAt)
		}
		findings = append(findings, finding.Finding{
			Rule: "goroutine-escape", At: e.At, Bug: e.Lock.Bug(), Message: message,
			Steps: []finding.Step{e.Lock.Step(), {At: e.StartedAt, Note: "the goroutine starts"}, {At: e.ReleasedAt, Note: "the starter goes on"}},
		})
	}
	return findings
}
