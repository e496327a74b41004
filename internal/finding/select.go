package finding

import (
	"slices"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/rules"
)

// An Outcome is the result of an analyzer that reports.
type Outcome struct {
	// Findings are those that were reported, sorted by place.
	Findings []Finding
	// Used holds the directives that silenced a finding.
	Used []ignore.Directive
}

// Select drops the findings that are switched off, outranked, ignored, excluded or repeated.
func Select(cfg *config.Config, ignores ignore.Set, findings []Finding) *Outcome {
	type claim struct{ rule, bug string }
	claimed := map[claim]bool{}
	var enabled []Finding
	for _, f := range findings {
		if cfg.Enabled(f.Rule) {
			enabled = append(enabled, f)
			for _, bug := range f.Bug {
				claimed[claim{f.Rule, bug}] = true
			}
		}
	}
	outcome := &Outcome{}
	for _, f := range enabled {
		rule, _ := rules.Named(f.Rule) // Only known rules are enabled.
		if slices.ContainsFunc(f.Bug, func(bug string) bool { return claimed[claim{rule.YieldsTo, bug}] }) {
			continue
		}
		covering := ignores.Covering(f.Rule, f.At)
		outcome.Used = append(outcome.Used, covering...)
		if len(covering) == 0 && !cfg.Excluded(f.At.File) {
			outcome.Findings = append(outcome.Findings, f)
		}
	}
	outcome.Findings = Distinct(outcome.Findings)
	return outcome
}
