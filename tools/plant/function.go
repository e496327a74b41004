package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A function is a declaration, or a literal inside one.
type function struct {
	*file
	prog *program
	decl *ast.FuncDecl
	body *ast.BlockStmt
}

// callDepth is how many static calls a site rule follows.
const callDepth = 3

func (f *function) literal(lit *ast.FuncLit) *function {
	return &function{file: f.file, prog: f.prog, decl: f.decl, body: lit.Body}
}

func (f *function) object() *types.Func { return f.info().Defs[f.decl.Name].(*types.Func) }

// receiver is nil outside methods.
func (f *function) receiver() *types.Var { return f.object().Signature().Recv() }

// target is the function or method, abstract too, that the call names.
func (f *function) target(call *ast.CallExpr) *types.Func {
	fn, _ := typeutil.Callee(f.info(), call).(*types.Func)
	return fn
}

// callee is nil unless the call is static and stays in the module.
func (f *function) callee(call *ast.CallExpr) *function { return f.prog.declared[f.target(call)] }

// reaches reports whether a call in n, or in what it calls, matches.
func (f *function) reaches(n ast.Node, depth int, match func(*function, *ast.CallExpr) bool) bool {
	return slices.ContainsFunc(direct[*ast.CallExpr](n), func(call *ast.CallExpr) bool {
		g := f.callee(call)
		return match(f, call) || depth > 0 && g != nil && g.reaches(g.body, depth-1, match)
	})
}

// root is the variable that a chain of fields and calls starts from, or nil.
func (f *function) root(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := f.info().ObjectOf(e).(*types.Var)
		return v
	case *ast.SelectorExpr:
		return f.root(e.X)
	case *ast.CallExpr:
		return f.root(e.Fun)
	}
	return nil
}

func (f *function) is(e ast.Expr, v *types.Var) bool {
	id, ok := e.(*ast.Ident)
	return ok && f.info().ObjectOf(id) == v
}

func (f *function) global(v *types.Var) bool { return v != nil && v.Parent() == f.pkg.Types.Scope() }

// shared reports whether v comes from outside the declaration, so that other goroutines may know it.
func (f *function) shared(v *types.Var) bool { return v != nil && !contains(f.decl.Body, v.Pos()) }

// portable reports whether n can be copied to pos: it fits on a line and no variable in it is shadowed there.
func (f *function) portable(n ast.Node, pos token.Pos) bool {
	scope := f.pkg.Types.Scope().Innermost(pos)
	for _, id := range direct[*ast.Ident](n) {
		if v, ok := f.info().Uses[id].(*types.Var); ok && !v.IsField() && v.Pkg() == f.pkg.Types {
			if _, visible := scope.LookupParent(id.Name, pos); visible != v {
				return false
			}
		}
	}
	return f.line(n.Pos()) == f.line(n.End())
}

var fatal = regexp.MustCompile(`^(panic|Panic|Fatal|Exit)`)

// dies reports whether the process ends just before s, in which case nothing leaks.
func (f *function) dies(s ast.Stmt) bool {
	b, i := f.place(s)
	return slices.ContainsFunc(b[:i], func(s ast.Stmt) bool {
		call := plainCall(s)
		return call != nil && fatal.MatchString(callName(call))
	})
}

// place returns the innermost block that has a statement around n, and that statement's index.
func (f *function) place(n ast.Node) (in block, index int) {
	for _, b := range blocks(f.body) {
		if i := slices.IndexFunc(b, func(s ast.Stmt) bool { return contains(s, n.Pos()) }); i >= 0 {
			in, index = b, i
		}
	}
	return in, index
}

// serial tells the declaration from all others, in the same way on every run.
func (f *function) serial() string {
	return fmt.Sprintf("%dx%d", slices.Index(f.prog.files, f.file), f.line(f.decl.Pos()))
}
