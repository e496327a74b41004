package main

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// A mutexCall locks or unlocks a local lock.
type mutexCall struct {
	*ast.CallExpr
	lock  string       // as it is spelled
	class types.Object // the field or package variable; nil for a lock in a local variable
	owner ast.Expr     // the struct that has the field
}

func (m mutexCall) acquires() bool { return strings.HasSuffix(callName(m.CallExpr), "Lock") }
func (m mutexCall) reads() bool    { return strings.HasPrefix(callName(m.CallExpr), "R") }

var (
	mutexMethod   = regexp.MustCompile(`^R?(Lock|Unlock)$`)
	mutexPackage  = regexp.MustCompile(`^sync$|/go-deadlock$`)
	remoteAcquire = regexp.MustCompile(`^((R|Try|Wait)?Lock(Context)?|Acquire|Obtain)$`)
	remoteRelease = regexp.MustCompile(`^(R?Un[lL]ock(Context)?|Release)$`)
	lockingName   = regexp.MustCompile(`(?i)lock|mutex`)
)

func (f *function) mutexCall(call *ast.CallExpr) (mutexCall, bool) {
	if call == nil || !mutexMethod.MatchString(callName(call)) {
		return mutexCall{}, false
	}
	method, x := f.target(call), operand(call)
	if method == nil || x == nil || !mutexPackage.MatchString(method.Pkg().Path()) {
		return mutexCall{}, false
	}
	m := mutexCall{CallExpr: call, lock: f.text(x)}
	if t := named(f.info().TypeOf(x)); t != nil && !strings.HasSuffix(t.Name(), "Mutex") {
		if s, ok := t.Type().Underlying().(*types.Struct); ok {
			embedded := f.info().Selections[call.Fun.(*ast.SelectorExpr)].Index()[0]
			m.class, m.owner = s.Field(embedded), x
			return m, true
		}
	}
	switch x := x.(type) {
	case *ast.SelectorExpr:
		if field := f.info().Selections[x]; field != nil {
			m.class, m.owner = field.Obj(), x.X
		}
	case *ast.Ident:
		if v := f.root(x); f.global(v) {
			m.class = v
		}
	}
	return m, true
}

// mutexCalls lists the calls on local locks in n, deferred ones included.
func (f *function) mutexCalls(n ast.Node) []mutexCall {
	var found []mutexCall
	for _, call := range direct[*ast.CallExpr](n) {
		if m, ok := f.mutexCall(call); ok {
			found = append(found, m)
		}
	}
	return found
}

// remote reports whether the call is such a method of a distributed lock. A context tells it from a local one.
func (f *function) remote(call *ast.CallExpr, name *regexp.Regexp) bool {
	if operand(call) == nil || len(call.Args) == 0 || !name.MatchString(callName(call)) {
		return false
	}
	first, lock := named(f.info().TypeOf(call.Args[0])), named(f.info().TypeOf(operand(call)))
	return first != nil && first.Name() == "Context" && lock != nil && lockingName.MatchString(lock.Name())
}

// released returns the spelling of the lock that the call releases, itself or as a wrapper, or "".
func (f *function) released(call *ast.CallExpr) string {
	if call == nil {
		return ""
	}
	if m, ok := f.mutexCall(call); ok && !m.acquires() {
		return m.lock
	}
	if f.remote(call, remoteRelease) {
		return f.text(operand(call))
	}
	if g := f.callee(call); g != nil {
		params := g.object().Signature().Params()
		for _, s := range g.body.List {
			inner := plainCall(s)
			for i := range min(params.Len(), len(call.Args)) {
				if inner != nil && g.remote(inner, remoteRelease) && g.is(operand(inner), params.At(i)) {
					return f.text(call.Args[i])
				}
			}
		}
	}
	return ""
}

// acquired reports whether s takes the lock of that spelling, or gets it from a call that does.
func (f *function) acquired(s ast.Stmt, lock string) bool {
	if m, ok := f.mutexCall(plainCall(s)); ok {
		return m.acquires() && m.lock == lock
	}
	acquires := func(g *function, call *ast.CallExpr) bool { return g.remote(call, remoteAcquire) }
	if assign, ok := s.(*ast.AssignStmt); ok && f.text(assign.Lhs[0]) == lock {
		return f.reaches(s, callDepth, acquires)
	}
	var head ast.Node = s
	if branch, ok := s.(*ast.IfStmt); ok {
		head = branch.Cond
		if branch.Init != nil {
			head = branch.Init
		}
	} else if plainCall(s) == nil {
		return false
	}
	return slices.ContainsFunc(direct[*ast.CallExpr](head), func(call *ast.CallExpr) bool {
		return acquires(f, call) && f.text(operand(call)) == lock
	})
}

// deferredRelease returns the defer statement b[i] if it releases a lock that b took before it.
func (f *function) deferredRelease(b block, i int) *ast.DeferStmt {
	d, ok := b[i].(*ast.DeferStmt)
	if !ok {
		return nil
	}
	for _, call := range deferredCalls(d) {
		lock := f.released(call)
		if lock != "" && slices.ContainsFunc(b[:i], func(s ast.Stmt) bool { return f.acquired(s, lock) }) {
			return d
		}
	}
	return nil
}
