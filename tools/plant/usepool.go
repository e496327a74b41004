package main

import (
	"go/ast"
	"go/types"
	"strings"
)

// usePool sends one statement of a transaction to the pool that the transaction came from.
func usePool(p *program) []mutant {
	var found []mutant
	for _, t := range p.transactions() {
		for _, call := range t.calls() {
			name := callName(call)
			if t.root(call) != t.handle || !writeMethod.MatchString(name) && !readMethod.MatchString(name) {
				continue
			}
			// With no argument it only starts a builder, which the transaction may yet be the one to run.
			if len(call.Args) == 0 {
				continue
			}
			handle := direct[*ast.Ident](call)[0]
			if pool := t.pool(handle); pool != "" {
				found = append(found, mutant{in: t.function, at: call.Pos(), what: name + " on " + pool, edits: []edit{replace(handle, pool)}})
			}
		}
	}
	return found
}

// pool spells the transaction's pool as seen from at, or returns "".
func (t transaction) pool(at ast.Node) string {
	x := operand(t.begin)
	if x == nil || t.root(x) == nil || !t.portable(x, at.Pos()) {
		return ""
	}
	if t.callback && t.callee(t.begin) != nil {
		return t.wrappedPool(x)
	}
	// A single connection runs its statements in the transaction, and a parameter may be an outer transaction.
	from := named(t.info().TypeOf(x))
	if from == nil || from.Name() == "Conn" || t.root(x).Kind() == types.ParamVar && isTransaction(t.root(x).Type()) {
		return ""
	}
	return t.text(x)
}

// wrappedPool finds the pool behind the module's own wrapper, which is a method of x: it is the only
// one that the methods of x's type take from their receiver.
func (t transaction) wrappedPool(x ast.Expr) string {
	path := ""
	for _, f := range t.prog.functions {
		receiver := f.receiver()
		if receiver == nil || named(receiver.Type()) != named(t.info().TypeOf(x)) {
			continue
		}
		for _, e := range direct[ast.Expr](f.body) {
			if f.root(e) != receiver || f.is(e, receiver) || !t.begunBy(f.info().TypeOf(e)) {
				continue
			}
			other := strings.TrimPrefix(f.text(e), receiver.Name())
			if path != "" && other != path {
				return ""
			}
			path = other
		}
	}
	if path == "" {
		return ""
	}
	return t.text(x) + path
}

func (t transaction) begunBy(pool types.Type) bool {
	if named(pool) == nil {
		return false
	}
	for method := range types.NewMethodSet(pool).Methods() {
		results := method.Type().(*types.Signature).Results()
		if beginMethod.MatchString(method.Obj().Name()) && results.Len() > 0 && types.Identical(results.At(0).Type(), t.handle.Type()) {
			return true
		}
	}
	return false
}
