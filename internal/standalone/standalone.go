// Package standalone analyses a whole program in one process.
//
// Each package that the engine reads is type-checked against the export data
// of its imports. All other packages are never parsed.
package standalone

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/services"
)

// Options say what to analyse.
type Options struct {
	Patterns []string
	Tags     string
	Tests    bool
	Config   *config.Config
	// Progress is told how many packages are done.
	Progress func(done, total int)
}

// A Result is what a run found.
type Result struct {
	// Findings are those of single programs, in no order.
	Findings []finding.Finding
	// Errors say what could not be analysed.
	Errors []string
	// Programs holds the lock order of each main package.
	Programs []services.Service
	// Graphs together hold the lock order of all the packages that were asked for.
	Graphs []*order.Graph

	importPaths map[string]string // by directory
}

// ballastSize is memory that is never touched, but that the collector counts as live. It spares a small
// program most collections and, unlike a higher GOGC, adds only a constant to the peak of a large one.
const ballastSize = 96 << 20

// Run analyses the packages. Its error means that it could not start.
func Run(opts Options) (*Result, error) {
	ballast := make([]byte, ballastSize)
	defer runtime.KeepAlive(ballast)

	p, err := list(opts)
	if err != nil {
		return nil, err
	}
	p.execute(opts)
	r := &Result{Errors: p.errors(), importPaths: map[string]string{}}
	for _, pkg := range p.all {
		if !isTestVariant(pkg) || r.importPaths[pkg.Dir] == "" {
			r.importPaths[pkg.Dir] = strings.TrimSuffix(pkg.PkgPath, "_test")
		}
	}
	for _, j := range p.jobs {
		if !j.reports || j.result == nil {
			continue
		}
		r.Findings = append(r.Findings, j.result.Findings...)
		if graph := j.result.Graph; graph != nil {
			r.Graphs = append(r.Graphs, graph)
			if j.Name == "main" {
				r.Programs = append(r.Programs, services.Service{Name: j.PkgPath, Graph: graph})
			}
		}
	}
	// A package that was not analysed might have used an ignore comment.
	if len(r.Errors) == 0 {
		unused, err := p.unusedIgnores(opts)
		if err != nil {
			return nil, err
		}
		r.Findings = append(r.Findings, unused...)
	}
	return r, nil
}

// Portable returns a name for a file that is the same on every machine: its package's import path and its own name.
func (r *Result) Portable(file string) string {
	if importPath, ok := r.importPaths[filepath.Dir(file)]; ok {
		return path.Join(importPath, filepath.Base(file))
	}
	if !filepath.IsAbs(file) {
		// It came from an exported graph.
		return file
	}
	return filepath.Base(file)
}

// errors returns, once each, what went wrong. The go command's word comes first, since it is the compiler's.
func (p *plan) errors() []string {
	var messages []string
	seen := map[string]bool{}
	add := func(message string) {
		if !seen[message] {
			seen[message] = true
			messages = append(messages, message)
		}
	}
	for _, pkg := range p.all {
		for _, e := range pkg.Errors {
			// The first line of the compiler's output names the package, in each of its variants.
			text := strings.TrimPrefix(e.Error(), "-: ")
			if strings.HasPrefix(text, "# ") {
				_, text, _ = strings.Cut(text, "\n")
			}
			for line := range strings.Lines(text) {
				add(strings.TrimRight(line, "\n"))
			}
		}
	}
	for _, j := range p.jobs {
		if j.err != nil && len(j.Errors) == 0 {
			add(j.err.Error())
		}
	}
	return messages
}
