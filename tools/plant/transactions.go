package main

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
)

// A transaction is one that a function begins, or runs a callback in.
type transaction struct {
	*function               // where its statements are: the callback, if there is one
	handle    *types.Var    // tx
	begin     *ast.CallExpr // Begin, or the call that is given the callback
	callback  bool
	open      block         // the callback's body, or from Begin's statement to the end of its block
	commit    *ast.CallExpr // the first one; nil for a callback
}

var (
	beginMethod = regexp.MustCompile(`^(Begin(Tx)?x?|Tx)$`)
	runnerName  = regexp.MustCompile(`Transaction|Tx|BeginFunc`)
	writeMethod = regexp.MustCompile(`^(Exec(Context)?|Insert|Updates?|Delete|Create|Save)$`)
	readMethod  = regexp.MustCompile(`^((Query|QueryRow|Prepare)(Context)?|Get|Find|First|Count|Exist|Scan|Only|All)$`)
)

func isTransaction(t types.Type) bool {
	commit, _, _ := types.LookupFieldOrMethod(t, true, nil, "Commit")
	rollback, _, _ := types.LookupFieldOrMethod(t, true, nil, "Rollback")
	return commit != nil && rollback != nil
}

func (p *program) transactions() []transaction {
	var found []transaction
	for _, f := range p.functions {
		found = append(append(found, f.begun()...), f.callbacks()...)
	}
	return found
}

func (f *function) begun() []transaction {
	var found []transaction
	for _, b := range blocks(f.body) {
		for i, s := range b {
			assign, ok := s.(*ast.AssignStmt)
			call := plainCall(s)
			if !ok || call == nil || operand(call) == nil || !beginMethod.MatchString(callName(call)) {
				continue
			}
			handle := f.root(assign.Lhs[0])
			if handle == nil || !isTransaction(handle.Type()) {
				continue
			}
			t := transaction{function: f, handle: handle, begin: call, open: b[i:]}
			for _, call := range direct[*ast.CallExpr](t.open.node()) {
				if callName(call) == "Commit" && f.is(operand(call), handle) {
					t.commit = call
					found = append(found, t)
					break
				}
			}
		}
	}
	return found
}

func (f *function) callbacks() []transaction {
	var found []transaction
	for _, call := range direct[*ast.CallExpr](f.body) {
		for _, arg := range call.Args {
			lit, ok := arg.(*ast.FuncLit)
			if !ok || len(lit.Body.List) == 0 || !runnerName.MatchString(callName(call)) {
				continue
			}
			for param := range f.info().TypeOf(lit).(*types.Signature).Params().Variables() {
				if isTransaction(param.Type()) {
					found = append(found, transaction{function: f.literal(lit), handle: param, begin: call, callback: true, open: lit.Body.List})
				}
			}
		}
	}
	return found
}

// calls lists those made while the transaction is open.
func (t transaction) calls() []*ast.CallExpr {
	return slices.DeleteFunc(direct[*ast.CallExpr](t.open.node()), func(call *ast.CallExpr) bool {
		return !t.callback && call.Pos() >= t.commit.Pos()
	})
}

// handedTo reports whether the call passes the transaction to a function that reaches a matching call.
func (t transaction) handedTo(call *ast.CallExpr, match func(*function, *ast.CallExpr) bool) bool {
	g := t.callee(call)
	return g != nil && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return t.is(arg, t.handle) }) &&
		g.reaches(g.body, callDepth, match)
}

func (t transaction) writes() bool {
	write := func(f *function, call *ast.CallExpr) bool {
		on := f.root(call)
		return writeMethod.MatchString(callName(call)) && on != nil && types.Identical(on.Type(), t.handle.Type())
	}
	return slices.ContainsFunc(t.calls(), func(call *ast.CallExpr) bool {
		return write(t.function, call) && t.root(call) == t.handle || t.handedTo(call, write)
	})
}
