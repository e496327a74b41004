package standalone

import (
	"fmt"

	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/rules"
)

// unusedIgnores reports the ignore comments that silenced nothing.
func (p *plan) unusedIgnores(opts Options) ([]finding.Finding, error) {
	used := map[ignore.Directive]bool{}
	analysed := map[string]bool{}
	for _, j := range p.jobs {
		analysed[j.PkgPath] = true
		for _, d := range j.result.Used {
			used[d] = true
		}
	}
	idle := map[string][]finding.Finding{} // by import path
	var directives ignore.Set
	for _, j := range p.jobs {
		if !j.reports {
			continue
		}
		directives = append(directives, j.result.Directives...)
		for _, d := range j.result.Directives {
			if !used[d] && d.Problem == "" && d.Rule != rules.UnusedIgnore && opts.Config.Enabled(d.Rule) {
				idle[j.PkgPath] = append(idle[j.PkgPath], finding.Finding{
					Rule:    rules.UnusedIgnore,
					At:      d.At,
					Message: fmt.Sprintf("no %s finding is left here to ignore, and a new one would be hidden: remove the comment", d.Rule),
				})
			}
		}
	}
	if len(idle) == 0 || !opts.Config.Enabled(rules.UnusedIgnore) {
		return nil, nil
	}

	// An importer can report in the packages below it, so those are judged only if it was part of this run.
	workspace, err := ask(opts, 0, false, "work")
	if err != nil {
		return nil, err
	}
	var skipped []*packages.Package
	for _, pkg := range workspace {
		if !analysed[pkg.PkgPath] {
			skipped = append(skipped, pkg)
		}
	}
	for pkg := range packages.Postorder(skipped) {
		delete(idle, pkg.PkgPath)
	}
	var findings []finding.Finding
	for _, unused := range idle {
		findings = append(findings, unused...)
	}
	return finding.Select(opts.Config, directives, findings).Findings, nil
}
