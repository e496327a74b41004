// Package standalone analyses a whole program in one process.
//
// Dependencies are compiled, and those that the engine does not read are never
// parsed. The user's own packages are parsed, and never compiled.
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
	"github.com/lockvet/lockvet/internal/unit"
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

// Run analyses the packages. Its error means that it could not start.
func Run(opts Options) (*Result, error) {
	defer runtime.KeepAlive(unit.Ballast())
	roots, err := list(opts)
	if err != nil {
		return nil, err
	}
	if err := compile(opts, roots); err != nil {
		return nil, err
	}
	p := newPlan(opts.Config, roots)
	p.execute(opts)
	r := &Result{Errors: p.errors(), importPaths: map[string]string{}}
	for _, pkg := range p.all {
		if !isTestVariant(pkg) || r.importPaths[pkg.Dir] == "" {
			r.importPaths[pkg.Dir] = strings.TrimSuffix(pkg.PkgPath, "_test")
		}
	}
	gathered := map[*order.Graph]bool{}
	for _, j := range p.jobs {
		if !j.reports || j.result == nil {
			continue
		}
		r.Findings = append(r.Findings, j.result.Findings...)
		for _, graph := range j.result.Graphs {
			if !gathered[graph] {
				gathered[graph], r.Graphs = true, append(r.Graphs, graph)
			}
		}
		if j.Name == "main" {
			r.Programs = append(r.Programs, services.Service{Name: j.PkgPath, Graph: order.Merge(j.result.Graphs...)})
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
