package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/source"
)

// DeferRollback defers the rollback of the transaction that begins at a place. It must be database/sql's,
// whose Rollback does nothing after Commit, and nothing that rests on it may outlive the function.
func (s *Site) DeferRollback(begun source.Pos) *Fix {
	fn, ok := s.decl.(*ast.FuncDecl)
	if !ok || fn.Body == nil || contains(fn.Body, isLabel) {
		return nil
	}
	statements := fn.Body.List
	for i := range len(statements) - 2 {
		tx, err := s.begins(statements[i], begun)
		check, next := statements[i+1], statements[i+2]
		if tx == nil || !returnsOnError(check, err) || !s.staysLocal(tx, fn.Body) || s.line(next.Pos()) == s.line(check.End()) {
			continue
		}
		lines := s.pass.Fset.File(check.Pos())
		below := lines.LineStart(lines.PositionFor(check.End(), false).Line + 1)
		if !slices.ContainsFunc(s.file.Comments, func(c *ast.CommentGroup) bool { return c.Pos() < below && below < c.End() }) {
			return s.addLine("Defer the rollback", below, check, "defer "+tx.Name()+".Rollback()")
		}
	}
	return nil
}

func isLabel(node ast.Node) bool {
	_, ok := node.(*ast.LabeledStmt)
	return ok
}

// begins returns the variables of the statement tx, err := db.Begin(), if that is what stands at a place.
func (s *Site) begins(statement ast.Stmt, at source.Pos) (tx types.Object, err string) {
	assign, ok := statement.(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || len(assign.Lhs) != 2 {
		return nil, ""
	}
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	if !ok || !s.isAt(call.Lparen, at) || s.row(call).Does != model.Begin {
		return nil, ""
	}
	if tx = s.pass.TypesInfo.Defs[assign.Lhs[0].(*ast.Ident)]; tx == nil || tx.Name() == "_" {
		return nil, ""
	}
	if rollback, _, _ := types.LookupFieldOrMethod(tx.Type(), true, nil, "Rollback"); rollback == nil || rollback.Pkg().Path() != "database/sql" {
		return nil, ""
	}
	return tx, types.ExprString(assign.Lhs[1])
}

func returnsOnError(statement ast.Stmt, err string) bool {
	check, ok := statement.(*ast.IfStmt)
	return ok && check.Init == nil && check.Else == nil && types.ExprString(check.Cond) == err+" != nil" && endsInReturn(check.Body)
}

// staysLocal reports whether tx is only ended, and given statements that are over when their call returns.
func (s *Site) staysLocal(tx types.Object, body *ast.BlockStmt) bool {
	local := true
	ast.PreorderStack(body, nil, func(node ast.Node, stack []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && s.pass.TypesInfo.Uses[name] == tx {
			call := methodCall(name, stack)
			local = local && call != nil && !slices.ContainsFunc(stack, mayRunLater) && s.completes(call, stack[:len(stack)-2])
		}
		return local
	})
	return local
}

func mayRunLater(node ast.Node) bool {
	switch node.(type) {
	case *ast.FuncLit, *ast.GoStmt:
		return true
	}
	return false
}

// completes reports whether a call on a transaction leaves nothing behind that needs it open.
func (s *Site) completes(call *ast.CallExpr, stack []ast.Node) bool {
	switch s.row(call).Does {
	case model.Commit, model.Rollback:
		return true
	case model.Statement:
		scan := methodCall(call, stack)
		return strings.Contains(call.Fun.(*ast.SelectorExpr).Sel.Name, "Exec") || scan != nil && s.callee(scan) == "database/sql.Row.Scan"
	}
	return false
}
