// Package engine is the analyzer that all rules rest on. It turns a package
// into event graphs, interprets them together with those of its imports, and
// hands the rules what it saw.
package engine

import (
	"log"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/interp"
	"github.com/lockvet/lockvet/internal/lower"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/order"
)

// Analyzer is the engine, with the settings that it finds for each package.
var Analyzer = New(config.Discover)

// New returns an engine that takes its settings from source.
func New(source config.Source) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "lockvetengine",
		Doc:        "follow locks and transactions along the paths of a program",
		FactTypes:  []analysis.Fact{new(fact)},
		ResultType: reflect.TypeFor[*Result](),
		Run:        func(pass *analysis.Pass) (any, error) { return run(pass, source) },
	}
}

// A Result is what the rules judge.
type Result struct {
	Config *config.Config
	// Log holds what no import has seen before.
	observe.Log
	// Graphs hold the lock order of the package and of each import, and Cycles are their rings that close here.
	Graphs []*order.Graph
	Cycles []order.Cycle
	// Ignores are those of the package and its imports, since a finding may lie in either.
	Ignores ignore.Set
	// UsedIgnores are those that took a witness out of the graph.
	UsedIgnores []ignore.Directive
}

// A Package is what decides whether bodies are read.
type Package struct {
	Path string
	// Std says that it is part of the Go distribution, and Own that it is in the user's workspace.
	Std, Own bool
	Imports  []string
}

// Reads reports whether the bodies of a package are read: those of the user,
// those that are asked for, and dependencies that may wrap a lock or a transaction.
func Reads(cfg *config.Config, p Package) bool {
	hasModels := func(path string) bool {
		return model.IsResourceLibrary(path) ||
			slices.ContainsFunc(cfg.Models, func(row model.Row) bool { return strings.HasPrefix(row.Func, model.Name(path)+".") })
	}
	return p.Own || cfg.Includes(p.Path, p.Std) || !p.Std && !model.InResourceLibrary(p.Path) && slices.ContainsFunc(p.Imports, hasModels)
}

func packageOf(pass *analysis.Pass) Package {
	p := Package{Path: pass.Pkg.Path()}
	module := pass.Module
	if first, _, _ := strings.Cut(p.Path, "/"); module == nil || module.Path == "" || module.Path == "std" || module.Path == "cmd" {
		p.Std = !strings.Contains(first, ".") && p.Path != "command-line-arguments"
	}
	p.Own = !p.Std && (module == nil || module.Version == "")
	for _, imported := range pass.Pkg.Imports() {
		p.Imports = append(p.Imports, imported.Path())
	}
	return p
}

func run(pass *analysis.Pass, source config.Source) (*Result, error) {
	result := &Result{Config: config.Default()}
	if len(pass.Files) == 0 {
		return result, nil
	}
	dir := filepath.Dir(pass.Fset.Position(pass.Files[0].Package).Filename)
	cfg, err := source(dir)
	if err != nil {
		return nil, err
	}
	result.Config = cfg
	pkg := packageOf(pass)
	if !Reads(cfg, pkg) {
		return result, nil
	}

	known := importFacts(pass)
	program, models := &flow.Program{}, model.NewTable(cfg.Models)
	for _, imported := range known.records {
		program.Add(imported.flowPackage(known.forTests[imported]))
		result.Ignores = append(result.Ignores, imported.head().Ignores...)
	}
	own := pkg.Own || cfg.Includes(pkg.Path, pkg.Std)
	unit := lower.Package(lower.Input{
		Fset: pass.Fset, Files: pass.Files, Pkg: pass.Pkg, Info: pass.TypesInfo, Models: models,
		Dependency: !own, Reads: known.has, Imported: program.Func,
	})
	if !own && len(unit.Funcs)+len(known.records) == 0 {
		return result, nil
	}
	self := newRecord(pkg.Path, &head{Prefix: unit.Prefix, Own: own, Digest: unit.Digest()}, &body{Unit: unit})
	program.Add(self.flowPackage(false))
	in := interp.Input{Program: program, Unit: unit, Models: models, MaxKeys: cfg.MaxKeys, Main: pass.Pkg.Name() == "main"}
	in.Stored = func(fn *flow.Func) []*interp.Summary { return known.summaries(program.PackageOf(fn.Name), fn) }
	if own {
		in.Revisit = known.wiredBy(unit, program, in.Main)
	}
	out := interp.Package(in)
	for _, fault := range out.Faults {
		log.Printf("internal error, so one function is not checked; please report it: %s", fault)
	}
	self.setSummaries(out, program)

	if own {
		self.head().Ignores = ignore.Parse(pass.Fset, pass.Files)
		result.Ignores = append(result.Ignores, self.head().Ignores...)
		self.head().Graph = order.New(result.edges(out.Log.Nestings), out.Written)
		result.Log = out.Log
	}
	exported := known.with(self)
	result.Graphs, result.Cycles = exported.graphs(), exported.newCycles(known.direct, dir)
	for _, cycle := range result.Cycles {
		self.head().Blamed = append(self.head().Blamed, cycle.Blamed())
	}
	self.head().Seen = result.keepUnseen(known)
	pass.ExportPackageFact(exported)
	return result, nil
}
