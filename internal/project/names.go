package project

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/spelling"
)

// slip is the most edits by which a misspelt name is taken to differ from the right one.
const slip = 3

// CheckNames returns an error for each function or lock in cfg that the program does not declare.
func CheckNames(cfg *config.Config) error {
	if len(cfg.Origins) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(cfg.Origins))
	pkgs, err := candidates(names)
	if err != nil {
		return fmt.Errorf("checking the names in %s: %w", cfg.File, err)
	}
	root, err := config.ModuleRoot(".")
	if err != nil {
		return err
	}
	// A file above the module serves other modules too, and may name their packages.
	c := checker{cfg: cfg, pkgs: pkgs, parsed: map[string]declarations{}, shared: len(cfg.Dir) < len(root) && strings.HasPrefix(root, cfg.Dir)}
	var problems []error
	for _, name := range names {
		if problem := c.problem(name); problem != "" {
			problems = append(problems, errors.New(cfg.Origins[name]+": "+problem))
		}
	}
	return errors.Join(problems...)
}

// candidates returns, by import path, packages among which are those that names refer to.
func candidates(names []string) (map[string]*packages.Package, error) {
	var written []string
	for _, name := range names {
		if p := writtenPackage(name); module.CheckImportPath(p) == nil && !slices.Contains(written, p) {
			written = append(written, p)
		}
	}
	pkgs := map[string]*packages.Package{}
	load := func(mode packages.LoadMode, patterns ...string) error {
		roots, err := packages.Load(&packages.Config{Mode: mode | packages.NeedName | packages.NeedFiles}, patterns...)
		for p := range packages.Postorder(roots) {
			if len(p.GoFiles)+len(p.IgnoredFiles) > 0 {
				pkgs[p.PkgPath] = p
			}
		}
		return err
	}
	if len(written) > 0 {
		if err := load(0, written...); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(names, func(name string) bool { return pkgs[writtenPackage(name)] == nil }) {
		return pkgs, nil
	}
	// Listing the whole program is slower, and needed only for a path that is misspelt or lacks its version.
	return pkgs, load(packages.NeedImports|packages.NeedDeps, "work")
}

// writtenPackage returns the import path in a name, unless its last element has a dot.
func writtenPackage(name string) string {
	dir, last := path.Split(name)
	last, _, _ = strings.Cut(last, ".")
	return dir + last
}

type checker struct {
	cfg    *config.Config
	pkgs   map[string]*packages.Package
	shared bool
	// parsed holds the declarations that have been read, by the import paths of their packages.
	parsed map[string]declarations
}

func (c checker) problem(written string) string {
	name := model.Name(written)
	declared, found := c.declarations(name)
	if !found {
		return c.unknownPackage(writtenPackage(written))
	}
	if _, isLock := c.cfg.LocalClasses[written]; isLock {
		if declared.variables[written] {
			return ""
		}
		return spelling.Unknown("lock", written, slices.Sorted(maps.Keys(declared.variables)))
	}
	for full, f := range declared.functions {
		if model.Name(full) == name {
			return misfit(c.cfg.Models[slices.IndexFunc(c.cfg.Models, func(r model.Row) bool { return r.Func == name })], f)
		}
	}
	return spelling.Unknown("function", written, slices.Sorted(maps.Keys(declared.functions)))
}

// declarations returns those of the packages that a name may refer to, which may be several major versions.
func (c checker) declarations(name string) (declared declarations, found bool) {
	var paths []string
	for importPath := range c.pkgs {
		if member, ok := strings.CutPrefix(name, model.Name(importPath)+"."); ok && !strings.Contains(member, "/") {
			paths = append(paths, importPath)
		}
	}
	slices.Sort(paths)
	key := strings.Join(paths, " ")
	declared, parsed := c.parsed[key]
	if !parsed {
		declared = declarations{map[string]function{}, map[string]bool{}}
		for _, importPath := range paths {
			declared.add(c.pkgs[importPath])
		}
		c.parsed[key] = declared
	}
	return declared, len(paths) > 0
}

func (c checker) unknownPackage(written string) string {
	paths := slices.Sorted(maps.Keys(c.pkgs))
	if i := slices.IndexFunc(paths, func(p string) bool { return strings.HasSuffix(model.Name(p), "/"+written) }); i >= 0 {
		return fmt.Sprintf("unknown package %q; write its whole import path, such as %q", written, paths[i])
	}
	if c.shared && spelling.Distance(written, spelling.Nearest(written, paths)) > slip {
		return ""
	}
	return spelling.Unknown("package", written, paths)
}

// misfit says why a row's operands cannot be those of f, if they cannot.
func misfit(row model.Row, f function) string {
	operands := []struct {
		key     string
		operand model.Operand
	}{{"object", row.On}, {"key", row.Key}, {"callback", row.Callback}}
	for _, o := range operands {
		index := o.operand.Index()
		switch {
		case o.operand == model.Receiver && !f.isMethod:
			return fmt.Sprintf(`%s has no receiver; give "key" or "object" the position of an argument, counted from 0`, row.Func)
		case index < 0:
		case index >= len(f.parameters):
			return fmt.Sprintf("%q is argument %d, but %s has %d, counted from 0", o.key, index, row.Func, len(f.parameters))
		case !canBe(o.key, f.parameters[index]):
			return fmt.Sprintf("%q is argument %d of %s, which is a %s; arguments are counted from 0", o.key, index, row.Func, types.ExprString(f.parameters[index]))
		}
	}
	return ""
}

// canBe rules out the types that show a miscounted argument.
func canBe(role string, parameter ast.Expr) bool {
	if _, isFunc := parameter.(*ast.FuncType); isFunc {
		return role == "callback"
	}
	switch types.ExprString(parameter) {
	case "context.Context":
		// A context may carry a transaction or a lease.
		return role == "object"
	case "time.Duration":
		return false
	case "string", "[]string", "...string":
		return role != "callback"
	}
	return true
}
