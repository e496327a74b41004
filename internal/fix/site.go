package fix

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"os"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/source"
)

// A Site is the hand-written declaration in which a finding lies. Its methods
// each return a fix, or nil unless they can tell that it changes nothing but the fault.
type Site struct {
	pass   *analysis.Pass
	models *model.Table
	at     source.Pos
	file   *ast.File
	decl   ast.Decl
}

// SiteOf returns the site of a finding, or nil if that is not in the package's hand-written files.
func SiteOf(pass *analysis.Pass, models *model.Table, at source.Pos) *Site {
	for _, file := range pass.Files {
		if pass.Fset.File(file.FileStart).Name() != at.File || ast.IsGenerated(file) {
			continue
		}
		s := &Site{pass: pass, models: models, at: at, file: file}
		for _, s.decl = range file.Decls {
			if s.line(s.decl.End()) >= at.Line {
				return s
			}
		}
	}
	return nil
}

func (s *Site) line(pos token.Pos) int { return s.pass.Fset.Position(pos).Line }

func (s *Site) isAt(pos token.Pos, at source.Pos) bool { return source.At(s.pass.Fset, pos) == at }

// callee returns the full name of the function or method that a call names, if it names one.
func (s *Site) callee(call *ast.CallExpr) string {
	fn, ok := typeutil.Callee(s.pass.TypesInfo, call).(*types.Func)
	if !ok || fn.Pkg() == nil {
		return ""
	}
	owner := fn.Pkg().Path()
	if receiver := fn.Signature().Recv(); receiver != nil {
		t := types.Unalias(receiver.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		named, ok := t.(*types.Named)
		if !ok {
			return ""
		}
		owner += "." + named.Obj().Name()
	}
	return owner + "." + fn.Name()
}

// row returns what a call does, which is nothing for a function that is not modelled.
func (s *Site) row(call *ast.CallExpr) *model.Row {
	if row := s.models.Lookup(s.callee(call)); row != nil {
		return row
	}
	return &model.Row{}
}

func (s *Site) insert(pos token.Pos, text string) Edit {
	return Edit{source.At(s.pass.Fset, pos), s.pass.Fset.Position(pos).Offset, text}
}

// addLine returns the fix that puts a statement on a line of its own before the line of pos, indented as
// the statement like is. It is nil if that shares its line with earlier code.
func (s *Site) addLine(title string, pos token.Pos, like ast.Stmt, statement string) *Fix {
	lines := s.pass.Fset.File(pos)
	text, err := os.ReadFile(lines.Name())
	if err != nil || len(text) != lines.Size() {
		return nil
	}
	start := func(pos token.Pos) token.Pos { return lines.LineStart(lines.PositionFor(pos, false).Line) }
	indent := text[lines.Offset(start(like.Pos())):lines.Offset(like.Pos())]
	if len(bytes.TrimSpace(indent)) > 0 {
		return nil
	}
	ending := "\n"
	if bytes.HasSuffix(text[:lines.Offset(start(pos))], []byte("\r\n")) {
		ending = "\r\n"
	}
	return &Fix{Title: title, Edits: []Edit{s.insert(start(pos), string(indent)+statement+ending)}}
}

// contains reports whether some node in root matches.
func contains(root ast.Node, matches func(ast.Node) bool) bool {
	for node := range ast.Preorder(root) {
		if matches(node) {
			return true
		}
	}
	return false
}

func encloses(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

func endsInReturn(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	_, returns := block.List[len(block.List)-1].(*ast.ReturnStmt)
	return returns && !contains(block, func(node ast.Node) bool { _, jumps := node.(*ast.BranchStmt); return jumps })
}

// methodCall returns the call whose receiver is the expression below stack, the list of its ancestors.
func methodCall(receiver ast.Node, stack []ast.Node) *ast.CallExpr {
	if len(stack) < 2 {
		return nil
	}
	method, _ := stack[len(stack)-1].(*ast.SelectorExpr)
	if call, ok := stack[len(stack)-2].(*ast.CallExpr); ok && method != nil && method.X == receiver && call.Fun == method {
		return call
	}
	return nil
}

// meaning returns what a name refers to at pos.
func (s *Site) meaning(name string, pos token.Pos) types.Object {
	_, object := s.pass.Pkg.Scope().Innermost(pos).LookupParent(name, pos)
	return object
}
