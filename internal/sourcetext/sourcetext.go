// Package sourcetext looks up what the user wrote at a finding's place.
package sourcetext

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/source"
)

// Files reads each file once. A file that cannot be read is empty, and
// so is one with a relative name, which belongs to another repository.
type Files map[string]*file

type file struct {
	lines     []string
	generated bool
	functions []function
}

type function struct {
	name        string
	first, last int
}

func (files Files) open(name string) *file {
	if f, ok := files[name]; ok {
		return f
	}
	f := &file{}
	files[name] = f
	if !filepath.IsAbs(name) {
		return f
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return f
	}
	f.lines = strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return f
	}
	f.generated = ast.IsGenerated(syntax)
	for _, decl := range syntax.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			name := decl.Name.Name
			if decl.Recv.NumFields() > 0 {
				name = strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*") + "." + name
			}
			f.functions = append(f.functions, function{name, fset.Position(decl.Pos()).Line, fset.Position(decl.End()).Line})
		}
	}
	return f
}

// Line returns the line at a place, without its ending.
func (files Files) Line(at source.Pos) string {
	if lines := files.open(at.File).lines; 1 <= at.Line && at.Line <= len(lines) {
		return strings.TrimSuffix(lines[at.Line-1], "\r")
	}
	return ""
}

// Function names the function or method declared around a place, if there is one.
func (files Files) Function(at source.Pos) string {
	functions := files.open(at.File).functions
	i, _ := slices.BinarySearchFunc(functions, at.Line, func(f function, line int) int { return f.last - line })
	if i < len(functions) && functions[i].first <= at.Line {
		return functions[i].name
	}
	return ""
}

// Generated reports whether a file says that a program wrote it.
func (files Files) Generated(name string) bool { return files.open(name).generated }
