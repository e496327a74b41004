// Package finding turns what the rules see into what the user is told, in the same way for every driver.
package finding

import (
	"cmp"
	"slices"

	"github.com/lockvet/lockvet/internal/fix"
	"github.com/lockvet/lockvet/internal/source"
)

// A Finding is one breach of a rule.
type Finding struct {
	Rule string
	At   source.Pos
	// Message stands alone, and lacks the rule's id.
	Message string
	// Steps are the witness, in the order in which they happen.
	Steps []Step
	// Bug holds identities of the bug. Of two findings that share one, only that of the higher rule is reported.
	Bug []string
	// Fix is an edit that is certainly safe, or nil. [Report] looks for one.
	Fix *fix.Fix
}

// A Step is one place on the path to a bug.
type Step struct {
	At   source.Pos
	Note string
}

// Text returns the message with the rule's id at its end.
func (f Finding) Text() string { return f.Message + " (" + f.Rule + ")" }

// Distinct sorts findings by place, and keeps one for each rule and line.
func Distinct(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	type key struct {
		rule, file string
		line       int
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		k := key{f.Rule, f.At.File, f.At.Line}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// Fixes returns the fixes of those findings that have one.
func Fixes(findings []Finding) []*fix.Fix {
	var fixes []*fix.Fix
	for _, f := range findings {
		if f.Fix != nil {
			fixes = append(fixes, f.Fix)
		}
	}
	return fixes
}
