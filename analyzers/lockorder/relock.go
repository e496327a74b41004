package lockorder

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// relock reports a lock that is taken, or waited for through a goroutine, by a path that holds it.
func relock(seen *engine.Result) (findings []finding.Finding) {
	for _, n := range seen.Nestings {
		bothRead := n.Held.Shared && n.Taken.Shared
		if n.Relation != observe.Same || bothRead && !seen.IsWritten(n.Held.ID) {
			continue
		}
		how, why := "locked again while it is held", "it is not reentrant, so this waits for itself"
		switch {
		case bothRead:
			how, why = "read-locked again while it is read-locked", "a writer that is waiting in between blocks the second reader, so this can deadlock"
		case n.Held.Shared:
			how, why = "locked while it is read-locked", "a read lock cannot be upgraded, so this never succeeds"
		case n.Taken.Try:
			why = "it is not reentrant, so this attempt always fails"
		}
		cure := "release it first, or call a variant that expects it held"
		switch {
		case n.Among != "":
			how, cure = how+", as one of all those in "+n.Among, "release it before going through the others"
		case n.Held.Shared && !n.Taken.Shared:
			cure = "take the write lock from the start, or release the read lock first"
		case n.Taken.Distributed:
			cure = "lock it once, or pass lease.Context() to runtime's Lock, which re-enters"
		}
		findings = append(findings, finding.Finding{
			Rule: "relock", At: n.At, Bug: n.Held.Bug(),
			Message: fmt.Sprintf("%s %s (%s%s); %s: %s", n.Held.Label, how, n.Held.TakenAt, n.Via, why, cure),
			Steps:   []finding.Step{n.Held.Step(), {At: n.Taken.TakenAt, Note: n.Taken.Label + " is locked again"}},
		})
	}
	for _, stall := range seen.Stalls {
		how := "locks it too"
		if stall.Held.Shared && stall.NeededShared {
			if !seen.IsWritten(stall.Held.ID) {
				continue
			}
			how = "read-locks it too, behind any writer that is waiting"
		}
		findings = append(findings, finding.Finding{
			Rule: "relock", At: stall.At, Bug: stall.Held.Bug(),
			Message: fmt.Sprintf("waits for %s while %s is held (%s%s); the goroutine that must answer %s (%s), so this can deadlock: unlock before waiting",
				stall.On, stall.Held.Label, stall.Held.TakenAt, stall.Via, how, stall.NeededAt),
			Steps: []finding.Step{stall.Held.Step(), {At: stall.At, Note: "waits"}, {At: stall.NeededAt, Note: "the other side needs the lock"}},
		})
	}
	return findings
}
