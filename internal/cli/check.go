package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/lockvet/lockvet/internal/baseline"
	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/fix"
	"github.com/lockvet/lockvet/internal/report"
)

func check(in *invocation) (int, error) {
	formatName := in.flags.String("format", "text", "")
	baselineFile := in.flags.String("baseline", "", "")
	applyFixes := in.flags.Bool("fix", false, "")
	showFixes := in.flags.Bool("diff", false, "")
	request, err := in.parseRequest("")
	if err != nil {
		return 0, err
	}
	format, err := choose(report.Formats, *formatName)
	if err != nil {
		return 0, err
	}
	var known baseline.Baseline
	if *baselineFile != "" {
		if known, err = baseline.Read(*baselineFile); err != nil {
			return 0, err
		}
	}
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	unknown := func() (*analysis, []finding.Finding, error) {
		a, err := in.analyse(request)
		if err != nil {
			return nil, nil, err
		}
		findings := a.findings()
		return a, known.New(findings, a.identify(findings)), nil
	}
	a, findings, err := unknown()
	if err != nil {
		return 0, err
	}
	if fixes := finding.Fixes(findings); *applyFixes && !*showFixes && len(fixes) > 0 {
		if err := fix.Apply(fixes); err != nil {
			return 0, err
		}
		in.note("fixed " + countFindings(len(fixes)))
		// The edits have moved the lines of what is left.
		if a, findings, err = unknown(); err != nil {
			return 0, err
		}
	}
	in.printErrors(a)
	if *showFixes {
		return exitCode(a, findings), in.printFixes(dir, findings)
	}
	r := &report.Report{
		Findings: findings, Errors: a.Errors, Files: a.files,
		Dir: dir, Repository: config.Enclosing(dir, ".git"), Version: version(),
		Colour: in.outputFile == "" && isTerminal(in.stdout) && os.Getenv("NO_COLOR") == "",
	}
	if err := in.emit(func(out io.Writer) error { return format(r, out) }); err != nil {
		return 0, err
	}
	if len(a.Errors) > 0 {
		in.note("some packages could not be analysed, so findings may be missing")
		in.suggestCommand(request.Patterns[0])
	} else if len(findings) > 0 && isTerminal(in.stderr) {
		in.note(countFindings(len(findings)) + "; lockvet explain RULE says more")
	}
	return exitCode(a, findings), nil
}

func exitCode(a *analysis, findings []finding.Finding) int {
	switch {
	case len(a.Errors) > 0:
		return exitTrouble
	case len(findings) > 0:
		return exitFindings
	}
	return exitClean
}

func (in *invocation) printFixes(dir string, findings []finding.Finding) error {
	fixes := finding.Fixes(findings)
	changes, err := fix.Changes(fixes)
	if err != nil {
		return err
	}
	var diff strings.Builder
	for _, change := range changes {
		diff.Write(change.Diff(report.Relative(dir, change.File)))
	}
	if rest := len(findings) - len(fixes); rest > 0 {
		in.note("no safe fix for " + countFindings(rest))
	}
	return in.print(diff.String())
}

func countFindings(n int) string {
	if n == 1 {
		return "1 finding"
	}
	return fmt.Sprintf("%d findings", n)
}
