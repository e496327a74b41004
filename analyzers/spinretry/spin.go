package spinretry

import (
	"fmt"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// spin reports a lock that is retried with no pause, or a short fixed one.
func spin(seen *engine.Result) (findings []finding.Finding) {
	for _, retry := range seen.Retries {
		var pace string
		switch {
		case retry.Capped: // the cap may be ten or fewer
			continue
		case retry.Pace == observe.NoPause:
			pace = "with no pause"
		case retry.Pace == observe.Fixed && retry.Pause < seen.Config.SpinThreshold:
			pace = fmt.Sprint("every ", retry.Pause)
		case retry.Pace == observe.FixedUnknown && !retry.Ends:
			pace = "at a fixed pace and without end"
		default:
			continue
		}
		consequence := "burns CPU under contention: call Lock, which sleeps until its turn"
		if retry.Lock.Distributed {
			cure := "back off with jitter"
			if !retry.Ends {
				cure += " up to a deadline"
			}
			consequence = "floods the store under contention: " + cure + ", or use runtime's Lock, which sleeps until its turn"
		}
		findings = append(findings, finding.Finding{
			Rule: "spin", At: retry.At, Bug: retry.Bug(),
			Message: fmt.Sprintf("%s is retried %s (%s%s), which %s", retry.Lock.Label, pace, retry.Lock.TakenAt, retry.Via, consequence),
			Steps:   []finding.Step{retry.Lock.Step(), {At: retry.At, Note: "it is tried again"}},
		})
	}
	return findings
}
