package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// mayBeGuarded reports whether a result might read memory that other goroutines write.
func (s *Site) mayBeGuarded(result ast.Expr) bool {
	if known := s.pass.TypesInfo.Types[result]; known.Value != nil || known.IsNil() {
		return false
	}
	switch result := result.(type) {
	case *ast.CompositeLit:
		return len(result.Elts) > 0
	case *ast.Ident:
		variable := s.pass.TypesInfo.Uses[result]
		return variable.Parent() == s.pass.Pkg.Scope() && !s.isSentinel(variable)
	case *ast.CallExpr:
		callee := s.callee(result)
		return callee != "errors.New" && callee != "fmt.Errorf" || slices.ContainsFunc(result.Args, func(arg ast.Expr) bool {
			// Formatting anything else follows its pointers, or calls its methods.
			_, plain := s.pass.TypesInfo.TypeOf(arg).(*types.Basic)
			return s.mayBeGuarded(arg) || !plain && !isError(s.pass.TypesInfo.TypeOf(arg))
		})
	}
	return true
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// isSentinel reports whether a variable of the package is an error that nothing assigns to.
func (s *Site) isSentinel(variable types.Object) bool {
	isVariable := func(e ast.Expr) bool {
		name, ok := ast.Unparen(e).(*ast.Ident)
		return ok && s.pass.TypesInfo.Uses[name] == variable
	}
	writes := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			return slices.ContainsFunc(node.Lhs, isVariable)
		case *ast.UnaryExpr:
			return node.Op == token.AND && isVariable(node.X)
		}
		return false
	}
	return isError(variable.Type()) && !slices.ContainsFunc(s.pass.Files, func(file *ast.File) bool { return contains(file, writes) })
}
