package main

import (
	"regexp"
	"slices"
)

// A result is what became of every mutant, and of every new finding.
type result struct {
	outcomes []outcome
	extras   []extra
}

type outcome struct {
	mutant
	round int
	by    *finding // nil if it was missed
}

// An extra is a new finding that counted for no mutant.
type extra struct {
	finding
	round     int
	explained bool // it involves a mutated function
}

// ties are the ways in which a finding can belong to a mutant, strongest first.
var ties = []func(mutant, finding) bool{
	func(m mutant, f finding) bool { return m.covers(f.remark) },
	func(m mutant, f finding) bool { return slices.ContainsFunc(f.Steps, m.covers) },
	func(m mutant, f finding) bool {
		return regexp.MustCompile(`\b` + regexp.QuoteMeta(m.name()) + `\b`).MatchString(f.Message)
	},
}

func (r *result) score(round int, mutants []mutant, fresh []finding) {
	by := make([]*finding, len(mutants))
	for _, tie := range ties {
		for i, m := range mutants {
			mine := func(f finding) bool { return f.Rule == m.kind.rule && tie(m, f) }
			if j := slices.IndexFunc(fresh, mine); j >= 0 && by[i] == nil {
				by[i] = new(fresh[j])
				fresh = slices.Delete(fresh, j, j+1)
			}
		}
		// What lies in one mutant's function must not count for another through a weaker tie.
		fresh = slices.DeleteFunc(fresh, func(f finding) bool {
			explained := slices.ContainsFunc(mutants, func(m mutant) bool { return tie(m, f) && f.Rule == m.kind.rule })
			if explained {
				r.extras = append(r.extras, extra{f, round, true})
			}
			return explained
		})
	}
	for i, m := range mutants {
		r.outcomes = append(r.outcomes, outcome{m, round, by[i]})
	}
	for _, f := range fresh {
		explained := slices.ContainsFunc(mutants, func(m mutant) bool {
			return slices.ContainsFunc(ties, func(tie func(mutant, finding) bool) bool { return tie(m, f) })
		})
		r.extras = append(r.extras, extra{f, round, explained})
	}
}
