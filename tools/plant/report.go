package main

import (
	"fmt"
	"strings"
)

// String lists the mutants and the other new findings, then found/planted by kind.
func (r *result) String() string {
	var out strings.Builder
	for _, o := range r.outcomes {
		verdict, where := "missed", ""
		if o.by != nil {
			verdict = "found"
			if !o.covers(o.by.remark) {
				where = fmt.Sprintf(" (reported at %s:%d)", o.by.File, o.by.Line)
			}
		}
		fmt.Fprintf(&out, "%-11s round %d  %s%s\n", verdict, o.round, o.mutant, where)
	}
	for _, e := range r.extras {
		verdict := "unexplained"
		if e.explained {
			verdict = "side-effect"
		}
		fmt.Fprintf(&out, "%-11s round %d  %s\n", verdict, e.round, e.finding)
	}
	out.WriteString("\n")
	for _, k := range kinds {
		found, planted := r.count(k)
		fmt.Fprintf(&out, "%-14s %d/%d\n", k.name, found, planted)
	}
	return out.String()
}

func (r *result) count(k *kind) (found, planted int) {
	for _, o := range r.outcomes {
		if o.kind == k {
			planted++
			if o.by != nil {
				found++
			}
		}
	}
	return found, planted
}
