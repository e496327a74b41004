package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A program is the type-checked source of a module.
type program struct {
	files     []*file
	functions []*function // declarations and literals, in source order
	declared  map[*types.Func]*function
	sync      *types.Package // a mutant may import it where the package did not
}

type file struct {
	pkg        *packages.Package
	syntax     *ast.File
	path, name string // absolute, and relative to the module
	source     []byte
	mutated    bool // on disk
}

var testSupport = regexp.MustCompile(`(^|[/_])(test|mock|fake)|(test|mock)s?(/|\.go$)`)

func load(dir string) (*program, error) {
	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax}, "./...")
	if err != nil {
		return nil, err
	}
	slices.SortFunc(pkgs, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	// Loaded apart: as a second pattern it would have all that imports it checked from source.
	sync, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedTypes}, "sync")
	if err != nil {
		return nil, err
	}
	p := &program{declared: map[*types.Func]*function{}, sync: sync[0].Types}
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("loading %s: %w", pkg.ID, pkg.Errors[0])
		}
		for _, syntax := range pkg.Syntax {
			path := pkg.Fset.File(syntax.Pos()).Name()
			name, err := filepath.Rel(dir, path)
			name = filepath.ToSlash(name)
			if err != nil || ast.IsGenerated(syntax) || testSupport.MatchString(name) {
				continue
			}
			source, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			p.add(&file{pkg: pkg, syntax: syntax, path: path, name: name, source: source})
		}
	}
	return p, nil
}

func (p *program) add(in *file) {
	p.files = append(p.files, in)
	for _, d := range in.syntax.Decls {
		decl, ok := d.(*ast.FuncDecl)
		if !ok || decl.Body == nil {
			continue
		}
		f := &function{file: in, prog: p, decl: decl, body: decl.Body}
		p.functions = append(p.functions, f)
		p.declared[f.object()] = f
		for n := range ast.Preorder(decl.Body) {
			if lit, ok := n.(*ast.FuncLit); ok {
				p.functions = append(p.functions, f.literal(lit))
			}
		}
	}
}

func (f *file) info() *types.Info      { return f.pkg.TypesInfo }
func (f *file) offset(p token.Pos) int { return f.pkg.Fset.File(p).Offset(p) }
func (f *file) line(p token.Pos) int   { return f.pkg.Fset.PositionFor(p, false).Line }

func (f *file) text(n ast.Node) string {
	return string(f.source[f.offset(n.Pos()):f.offset(n.End())])
}

// typeName spells t as this file would, if it imports t's package under the usual name.
func (f *file) typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == f.pkg.Types {
			return ""
		}
		return p.Name()
	})
}
