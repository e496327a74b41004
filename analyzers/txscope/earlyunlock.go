package txscope

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// earlyUnlock reports a lock that is released before the transaction that it guarded commits.
func earlyUnlock(seen *engine.Result) (findings []finding.Finding) {
	for _, e := range seen.TxEvents {
		var message string
		switch e.What {
		case observe.UnlockedEarly:
			cure := "unlock after the commit"
			if e.Lock.Distributed {
				cure = "release after the commit, as runtime's Transact and AfterCommit do"
			}
			message = fmt.Sprintf("%s (locked at %s%s) is released before the transaction commits (%s), so the next holder reads the old rows: %s",
				e.Lock.Label, e.Lock.TakenAt, e.Via, e.EndedAt, cure)
		case observe.CommitPastHandle:
			message = fmt.Sprintf("the transaction is committed past the handle that ties %s to it (locked at %s%s), "+
				"so the lease is neither checked nor released by this commit: call Commit on what AfterCommit returned", e.Lock.Label, e.Lock.TakenAt, e.Via)
		default:
			continue
		}
		findings = append(findings, finding.Finding{
			Rule: "early-unlock", At: e.At, Bug: e.Lock.Bug(), Message: message,
			Steps: []finding.Step{e.Lock.Step(), {At: e.At, Note: "it is let go"}, {At: e.EndedAt, Note: "the transaction commits"}},
		})
	}
	return findings
}
