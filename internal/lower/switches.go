package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isLastOfAll reports whether a comparison is the last of a switch that has no default and a case
// for every constant of its type. Its author has ruled out the path past all of them.
func (t *translator) isLastOfAll(test *ssa.BinOp) bool {
	enum, isNamed := types.Unalias(test.X.Type()).(*types.Named)
	if _, isConst := test.Y.(*ssa.Const); !isNamed || !isConst || test.Op != token.EQL || t.fn.Syntax() == nil || enum.Obj().Pkg() == nil {
		return false
	}
	if t.lastCases == nil {
		t.lastCases = lastCases(t.fn.Syntax())
	}
	cases := t.lastCases[test.Pos()]
	if len(cases) < 2 {
		return false
	}
	covered := map[string]bool{}
	for _, expr := range cases {
		if known := t.Info.Types[expr].Value; known != nil {
			covered[known.ExactString()] = true
		}
	}
	scope, members := enum.Obj().Pkg().Scope(), 0
	for _, name := range scope.Names() {
		if member, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(member.Type(), enum) {
			if members++; !covered[member.Val().ExactString()] {
				return false
			}
		}
	}
	return members >= 2
}

// lastCases returns the cases of each switch that has no default, by the position of the last.
func lastCases(fn ast.Node) map[token.Pos][]ast.Expr {
	found := map[token.Pos][]ast.Expr{}
	for node := range ast.Preorder(fn) {
		stmt, ok := node.(*ast.SwitchStmt)
		if !ok || stmt.Tag == nil || len(stmt.Body.List) == 0 ||
			slices.ContainsFunc(stmt.Body.List, func(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil }) {
			continue
		}
		var cases []ast.Expr
		for _, clause := range stmt.Body.List {
			cases = append(cases, clause.(*ast.CaseClause).List...)
		}
		found[cases[len(cases)-1].Pos()] = cases
	}
	return found
}
