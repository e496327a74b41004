package lockorder

import (
	"fmt"
	"strings"

	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/observe"
)

// classOrder reports a lock taken while one of a later class is held.
func classOrder(seen *engine.Result) (findings []finding.Finding) {
	for _, n := range seen.Nestings {
		first, second, inverted := seen.Inversion(n)
		if !inverted {
			continue
		}
		cure := "take both in one MultiLock"
		if !n.Held.Distributed || !n.Taken.Distributed {
			cure = "lock " + n.Taken.Label + " first"
		}
		findings = append(findings, nested("class-order", n, fmt.Sprintf("%s comes before %s, so this can deadlock: %s", first, second, cure)))
	}
	return findings
}

// nested words a finding about one lock taken under another.
func nested(rule string, n observe.Nesting, consequence string) finding.Finding {
	held := n.Held.Label
	if held == n.Taken.Label {
		held = "another " + strings.TrimPrefix(held, "a ")
	}
	return finding.Finding{
		Rule: rule, At: n.At,
		Message: fmt.Sprintf("%s locked while %s is held (%s%s); %s", n.Taken.Label, held, n.Held.TakenAt, n.Via, consequence),
		Steps:   []finding.Step{n.Held.Step(), n.Taken.Step()},
	}
}
