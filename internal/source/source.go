// Package source names places in Go source in a way that survives package borders.
package source

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"
)

// A Pos is a place in a file. Unlike a [token.Pos], it means the same in every process.
type Pos struct {
	File      string
	Line, Col int
}

// At returns the place of pos.
func At(fset *token.FileSet, pos token.Pos) Pos {
	p := fset.Position(pos)
	return Pos{p.Filename, p.Line, p.Column}
}

// String gives the short form that messages use, such as checkout.go:35.
func (p Pos) String() string { return fmt.Sprintf("%s:%d", filepath.Base(p.File), p.Line) }

// Compare orders places by file, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

// InTest reports whether p lies in a test file.
func (p Pos) InTest() bool { return strings.HasSuffix(p.File, "_test.go") }

// Calls names the functions on a path, outermost first.
type Calls []string

// String gives the form that messages use, ", via Reserve -> hold", or nothing for no calls.
func (c Calls) String() string {
	if len(c) == 0 {
		return ""
	}
	return ", via " + strings.Join(c, " -> ")
}
