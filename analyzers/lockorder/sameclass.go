package lockorder

import (
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// sameClass reports two locks of one kind whose order the input decides.
func sameClass(seen *engine.Result) (findings []finding.Finding) {
	for _, n := range seen.Nestings {
		if n.Relation != observe.InputOrdered || n.Taken.Try {
			continue
		}
		cure := "order the two first, by an id for example"
		if n.Taken.Distributed {
			cure = "take them in one MultiLock, which sorts its keys"
		} else if n.Held.TakenAt == n.Taken.TakenAt {
			cure = "sort them first"
		}
		f := nested("same-class", n, "the input decides which comes first, so two callers can deadlock: "+cure)
		f.Bug = n.Held.Bug()
		findings = append(findings, f)
	}
	return findings
}
