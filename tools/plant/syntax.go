package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A block is a list of statements.
type block []ast.Stmt

func (b block) Pos() token.Pos { return b[0].Pos() }
func (b block) End() token.Pos { return b[len(b)-1].End() }

func (b block) node() ast.Node { return &ast.BlockStmt{List: b} }

func (b block) returns() bool {
	_, ok := b[len(b)-1].(*ast.ReturnStmt)
	return ok
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// direct lists the nodes of type N in root, without those of function literals and go statements.
func direct[N ast.Node](root ast.Node) []N {
	var found []N
	ast.Inspect(root, func(n ast.Node) bool {
		if match, ok := n.(N); ok {
			found = append(found, match)
		}
		switch n.(type) {
		case *ast.FuncLit, *ast.GoStmt:
			return false
		}
		return true
	})
	return found
}

// blocks lists the blocks of a body, outer ones first.
func blocks(body *ast.BlockStmt) []block {
	var found []block
	for _, s := range direct[ast.Stmt](body) {
		switch s := s.(type) {
		case *ast.BlockStmt:
			found = append(found, s.List)
		case *ast.CaseClause:
			found = append(found, s.Body)
		case *ast.CommClause:
			found = append(found, s.Body)
		}
	}
	return found
}

// plainCall returns the call in f(), x = f() or if x := f(); ..., which runs whenever s does.
func plainCall(s ast.Stmt) *ast.CallExpr {
	var e ast.Expr
	switch s := s.(type) {
	case *ast.ExprStmt:
		e = s.X
	case *ast.AssignStmt:
		e = s.Rhs[0]
	case *ast.IfStmt:
		return plainCall(s.Init)
	}
	call, _ := e.(*ast.CallExpr)
	return call
}

// deferredCalls returns the calls that a defer statement makes on every path.
func deferredCalls(d *ast.DeferStmt) []*ast.CallExpr {
	lit, ok := d.Call.Fun.(*ast.FuncLit)
	if !ok {
		return []*ast.CallExpr{d.Call}
	}
	var calls []*ast.CallExpr
	for _, s := range lit.Body.List {
		if call := plainCall(s); call != nil {
			calls = append(calls, call)
		}
		if len(direct[*ast.ReturnStmt](s)) > 0 {
			break
		}
	}
	return calls
}

func callName(call *ast.CallExpr) string {
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		return fun.Sel.Name
	}
	return ""
}

// operand returns x of x.f(), or nil.
func operand(call *ast.CallExpr) ast.Expr {
	if sel, ok := call.Fun.(*ast.SelectorExpr); ok {
		return sel.X
	}
	return nil
}

// callsNamed lists the calls of that name in n, function literals included.
func callsNamed(n ast.Node, name string) []*ast.CallExpr {
	var found []*ast.CallExpr
	for n := range ast.Preorder(n) {
		if call, ok := n.(*ast.CallExpr); ok && callName(call) == name {
			found = append(found, call)
		}
	}
	return found
}

// named returns the declaration of t, or of what t points to, or nil.
func named(t types.Type) *types.TypeName {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	if n, ok := types.Unalias(t).(*types.Named); ok {
		return n.Obj()
	}
	return nil
}
