package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/baseline"
	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/report"
	"github.com/lockvet/lockvet/internal/services"
	"github.com/lockvet/lockvet/internal/sourcetext"
	"github.com/lockvet/lockvet/internal/standalone"
)

// A request is what the commands that analyse are asked to look at.
type request struct {
	standalone.Options
	overrides config.Flags
	// graphFiles name the exported graphs of other repositories.
	graphFiles []string
}

// parseRequest adds the flags that those commands share, and reads the command line.
func (in *invocation) parseRequest(defaultOutput string) (*request, error) {
	r := &request{}
	r.overrides.Register(in.flags)
	in.flags.StringVar(&r.Tags, "tags", "", "")
	in.flags.BoolVar(&r.Tests, "test", true, "")
	in.flags.StringVar(&in.outputFile, "o", defaultOutput, "")
	operands, err := in.parse()
	if err != nil {
		return nil, err
	}
	if len(operands) == 0 {
		operands = []string{"./..."}
	}
	for _, operand := range operands {
		if strings.HasSuffix(strings.ToLower(operand), ".json") {
			r.graphFiles = append(r.graphFiles, operand)
		} else {
			r.Patterns = append(r.Patterns, operand)
		}
	}
	return r, nil
}

// An analysis is the answer to a request.
type analysis struct {
	*standalone.Result
	cfg      *config.Config
	imported []services.Service
	files    sourcetext.Files
}

func (in *invocation) analyse(r *request) (*analysis, error) {
	cfg, err := project.Settings()
	if err != nil {
		return nil, err
	}
	if err := r.overrides.Apply(cfg); err != nil {
		return nil, err
	}
	a := &analysis{Result: &standalone.Result{}, cfg: cfg, files: sourcetext.Files{}}
	for _, file := range r.graphFiles {
		service, err := services.Import(file)
		if err != nil {
			return nil, err
		}
		a.imported = append(a.imported, service)
	}
	if len(r.Patterns) == 0 {
		return a, nil
	}
	status := newStatusLine(in.stderr)
	status.show("loading packages")
	r.Config = cfg
	r.Progress = func(done, total int) { status.show(fmt.Sprintf("analysed %d of %d packages", done, total)) }
	a.Result, err = standalone.Run(r.Options)
	status.clear()
	return a, err
}

// findings returns, sorted, all that is wrong with what people wrote.
func (a *analysis) findings() []finding.Finding {
	local := a.Programs
	if len(local) == 0 && len(a.imported) > 0 {
		// A library's keys are as shared as a program's.
		local = []services.Service{{Name: "this repository", Graph: order.Merge(a.Graphs...)}}
	}
	// Ignored and excluded lines are already missing from the graphs.
	across := finding.Select(a.cfg, nil, services.Cycles(slices.Concat(local, a.imported), a.files.Generated)).Findings
	all := finding.Distinct(slices.Concat(a.Findings, across))
	return slices.DeleteFunc(all, func(f finding.Finding) bool { return a.files.Generated(f.At.File) })
}

func (a *analysis) identify(findings []finding.Finding) []baseline.Entry {
	return baseline.Identify(findings, a.files, a.Portable)
}

// printErrors prints what could not be analysed, as the compiler would.
func (in *invocation) printErrors(a *analysis) {
	dir, _ := os.Getwd() // Without it, the paths stay absolute.
	for _, message := range a.Errors {
		if dir != "" {
			message = strings.ReplaceAll(message, dir+string(os.PathSeparator), "")
		}
		for line := range strings.SplitSeq(message, "\n") {
			_, _ = fmt.Fprintln(in.stderr, report.Printable(line))
		}
	}
}
