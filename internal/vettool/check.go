package vettool

import (
	"encoding/json"
	"fmt"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/engine"
	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/suite"
	"github.com/lockvet/lockvet/internal/unit"
)

// A unitConfig is the go command's description of one package.
type unitConfig struct {
	ID, Dir, ImportPath, GoVersion string
	ModulePath, ModuleVersion      string
	GoFiles                        []string
	// ImportMap gives the package of each import declaration. PackageFile and PackageVetx give its export data and its facts.
	ImportMap, PackageFile, PackageVetx map[string]string
	// VetxOnly marks a package that was not asked for, and is analysed for its importers' sake.
	VetxOnly                       bool
	VetxOutput, Stdout, FixArchive string
}

func (u *unitConfig) module() *analysis.Module {
	return unit.Module(u.ImportPath, u.ModulePath, u.ModuleVersion)
}

func (u *unitConfig) describe() engine.Package {
	return unit.Describe(u.ImportPath, u.module(), slices.Sorted(maps.Values(u.ImportMap)))
}

func check(file string, opts *options, stdout, stderr io.Writer) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	u := new(unitConfig)
	if err := json.Unmarshal(text, u); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	cfg, cacheable, err := settings(u)
	if err != nil {
		return err
	}
	if err := opts.Apply(cfg); err != nil {
		return err
	}
	if u.describe().Own {
		if err := project.CheckGoverns(cfg, u.Dir); err != nil && !u.VetxOnly {
			return err
		} else if err != nil {
			cacheable = false
		}
	}
	cacheable = cacheable && !followsUncached(u)

	if !engine.Reads(cfg, u.describe()) {
		if !u.VetxOnly {
			// Reading it unasked would not do: the cache would serve its unread imports, without their facts.
			return fmt.Errorf("not checked, since it is not in your modules: add -include=%s", includePattern(u))
		}
		return writeFact(u, nil, cacheable)
	}
	result, err := analyse(u, cfg)
	if err != nil {
		return err
	}
	if u.VetxOnly {
		// The cache's key does not say whether findings were wanted. Were this
		// silent run cached, it would answer a later one that asks for them.
		return writeFact(u, result.Fact, cacheable && len(result.Findings) == 0)
	}
	findings, repeatable := claim(u, result.Findings)
	if err := writeFact(u, result.Fact, cacheable && repeatable); err != nil {
		return err
	}
	return emit(u, opts, findings, stdout, stderr)
}

// includePattern returns the pattern of -include that covers a package and those that come with it.
func includePattern(u *unitConfig) string {
	switch {
	case u.module() != nil:
		return u.module().Path + "/..."
	case strings.HasPrefix(u.ImportPath, "cmd/"):
		return "cmd"
	}
	return "std"
}

func analyse(u *unitConfig, cfg *config.Config) (*unit.Result, error) {
	defer runtime.KeepAlive(unit.Ballast())
	fset := token.NewFileSet()
	exports := unit.Exports(fset, u.PackageFile)
	src := unit.Source{
		Path:      u.ImportPath,
		GoVersion: u.GoVersion,
		Files:     u.GoFiles,
		Module:    u.module(),
		Import:    func(path string) (*types.Package, error) { return exports(u.ImportMap[path]) },
	}
	pkg, err := unit.Check(fset, src)
	if err != nil {
		return nil, err
	}
	analyzers := suite.New(cfg)
	facts, err := readFacts(u, analyzers.Engine)
	if err != nil {
		return nil, err
	}
	return pkg.Analyse(analyzers, facts)
}
