package main

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"
)

// An edit replaces source text. It never adds or removes a line, so findings before and after compare by line.
type edit struct {
	from, to token.Pos
	text     string
}

func insert(at token.Pos, text string) edit { return edit{at, at, text} }
func replace(n ast.Node, text string) edit  { return edit{n.Pos(), n.End(), text} }

// mutate returns the file's source with its share of the mutants, or nil if it has none.
func (f *file) mutate(mutants []mutant) []byte {
	var edits []edit
	for _, m := range mutants {
		if m.in.file == f {
			edits = append(edits, m.edits...)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	var out []byte
	done := 0
	for _, e := range edits {
		from, to := f.offset(e.from), f.offset(e.to)
		out = append(append(out, f.source[done:from]...), e.text...)
		out = append(out, bytes.Repeat([]byte("\n"), bytes.Count(f.source[from:to], []byte("\n")))...)
		done = to
	}
	return append(out, f.source[done:]...)
}

// write puts these mutants on disk, and removes earlier ones.
func (p *program) write(mutants []mutant) error {
	for _, f := range p.files {
		source := f.mutate(mutants)
		if source == nil && !f.mutated {
			continue
		}
		if f.mutated = source != nil; !f.mutated {
			source = f.source
		}
		if err := os.WriteFile(f.path, source, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// compiles type-checks the package of the last mutant, with all the mutants in place.
func (p *program) compiles(mutants []mutant) bool {
	pkg := mutants[len(mutants)-1].in.pkg
	syntax := slices.Clone(pkg.Syntax)
	for _, f := range p.files {
		if source := f.mutate(mutants); source != nil && f.pkg == pkg {
			parsed, err := parser.ParseFile(pkg.Fset, f.path, source, parser.SkipObjectResolution)
			if err != nil {
				return false
			}
			syntax[slices.Index(syntax, f.syntax)] = parsed
		}
	}
	imports := importer{"sync": p.sync}
	for path, imported := range pkg.Imports {
		imports[path] = imported.Types
	}
	config := types.Config{Importer: imports, Sizes: pkg.TypesSizes}
	_, err := config.Check(pkg.PkgPath, pkg.Fset, syntax, nil)
	return err == nil
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) {
	if pkg := i[path]; pkg != nil {
		return pkg, nil
	}
	return nil, os.ErrNotExist
}
