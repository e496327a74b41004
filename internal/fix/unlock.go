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

// UnlockBeforeReturn unlocks, before the return at the site, the mutex that was locked at a place.
// Every path to the return must hold the mutex, and the results must read nothing that it could guard.
func (s *Site) UnlockBeforeReturn(locked source.Pos) *Fix {
	fn, ok := s.decl.(*ast.FuncDecl)
	if !ok || fn.Body == nil || contains(fn.Body, s.hidesOrder) {
		return nil
	}
	k := s.keeping(fn.Body, locked)
	if k == nil || k.release == nil || !s.heldThroughout(k) || slices.ContainsFunc(k.exit.Results, s.mayBeGuarded) ||
		s.meaning(k.root.Name, k.exit.Pos()) != s.pass.TypesInfo.Uses[k.root] || !s.onlyHoldersRelease(k.mutex) {
		return nil
	}
	return s.addLine("Unlock before this return", k.exit.Pos(), k.exit, types.ExprString(k.release))
}

// hidesOrder reports whether a node lets code run, or a local variable change, out of the order of the text.
func (s *Site) hidesOrder(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncLit, *ast.GoStmt, *ast.DeferStmt, *ast.LabeledStmt:
		return true
	case *ast.UnaryExpr:
		_, ofVariable := ast.Unparen(node.X).(*ast.Ident)
		return node.Op == token.AND && ofVariable
	}
	return false
}

// A keeping is a return that keeps a mutex.
type keeping struct {
	exit *ast.ReturnStmt
	// acquire is a statement of block, and release is how other paths undo it.
	acquire, release *ast.CallExpr
	block            *ast.BlockStmt
	// root begins the path, such as s.mu, that ends in mutex.
	root  *ast.Ident
	mutex types.Object
}

func (s *Site) keeping(body *ast.BlockStmt, locked source.Pos) *keeping {
	k := &keeping{}
	ast.PreorderStack(body, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.ReturnStmt:
			if s.isAt(node.Pos(), s.at) {
				k.exit = node
			}
		case *ast.CallExpr:
			switch row := s.row(node); {
			case !row.Has(model.Local) || row.Has(model.Try) || row.On != model.Receiver || len(node.Args) > 0:
			case row.Does == model.Acquire && s.isAt(node.Lparen, locked):
				k.acquire = node
				k.block, _ = stack[len(stack)-2].(*ast.BlockStmt)
			case k.acquire != nil && s.releases(node, k.acquire) && row.Has(model.Shared) == s.row(k.acquire).Has(model.Shared):
				k.release = node
			}
		}
		return true
	})
	if k.exit == nil || k.block == nil || !encloses(k.block, k.exit) || k.exit.Pos() < k.acquire.Pos() {
		return nil
	}
	for path := receiver(k.acquire); k.root == nil; {
		var name *ast.Ident
		switch step := path.(type) {
		case *ast.SelectorExpr:
			name, path = step.Sel, step.X
		case *ast.Ident:
			name, k.root = step, step
		default:
			return nil
		}
		if k.mutex == nil {
			k.mutex = s.pass.TypesInfo.Uses[name]
		}
	}
	return k
}

// receiver returns the x of a call x.M(), or nil.
func receiver(call *ast.CallExpr) ast.Expr {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		return method.X
	}
	return nil
}

func (s *Site) releases(call, acquire *ast.CallExpr) bool {
	return s.row(call).Does == model.Release && types.ExprString(receiver(call)) == types.ExprString(receiver(acquire))
}

// heldThroughout reports whether no path from the acquire to the return releases a lock or changes what the mutex's name means.
func (s *Site) heldThroughout(k *keeping) bool {
	path := types.ExprString(receiver(k.acquire)) + "."
	renames := func(target ast.Expr) bool {
		return target != nil && strings.HasPrefix(path, types.ExprString(target)+".")
	}
	held, end := true, k.exit.Pos()
	ast.Inspect(k.block, func(node ast.Node) bool {
		if node == nil || node.End() <= k.acquire.End() || node.Pos() >= end {
			return false
		}
		switch node := node.(type) {
		case *ast.BlockStmt:
			return encloses(node, k.exit) || !endsInReturn(node)
		case *ast.ForStmt:
			// An earlier round runs the rest of the loop first.
			end = max(end, node.End())
		case *ast.RangeStmt:
			end, held = max(end, node.End()), held && !renames(node.Key) && !renames(node.Value)
		case *ast.AssignStmt:
			held = held && !slices.ContainsFunc(node.Lhs, renames)
		case *ast.CallExpr:
			held = held && s.row(node).Does != model.Release
		}
		return held
	})
	return held
}

// onlyHoldersRelease reports whether no callee can release the mutex: it is a private
// value that is only ever locked and unlocked, and every function locks it first.
func (s *Site) onlyHoldersRelease(mutex types.Object) bool {
	named, ok := types.Unalias(mutex.Type()).(*types.Named)
	if !ok || mutex.Exported() || types.IsInterface(named) || named.Obj().Pkg() == nil || !model.IsLocalLock(named.Obj().Pkg().Path()+"."+named.Obj().Name()) {
		return false
	}
	private := true
	for _, file := range s.pass.Files {
		for _, decl := range file.Decls {
			var acquires []*ast.CallExpr
			ast.PreorderStack(decl, nil, func(node ast.Node, stack []ast.Node) bool {
				name, ok := node.(*ast.Ident)
				if !ok || s.pass.TypesInfo.Uses[name] == nil || s.pass.TypesInfo.Uses[name].Pos() != mutex.Pos() {
					return private
				}
				if field, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && field.Sel == name {
					node, stack = field, stack[:len(stack)-1]
				}
				switch call := methodCall(node, stack); {
				case call == nil:
					private = false
				case s.row(call).Does == model.Acquire:
					acquires = append(acquires, call)
				default:
					// A function literal may be handed on, to release for another.
					function := innermostFunction(stack)
					private = private && slices.ContainsFunc(acquires, func(acquire *ast.CallExpr) bool {
						return s.releases(call, acquire) && encloses(function, acquire)
					})
				}
				return private
			})
		}
	}
	return private
}

// innermostFunction returns the function literal, go statement or declaration that a stack of nodes ends in.
func innermostFunction(stack []ast.Node) ast.Node {
	for _, node := range slices.Backward(stack) {
		if mayRunLater(node) {
			return node
		}
	}
	return stack[0]
}
