package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// reverseOrder adds a function that takes two locks in the opposite order to a nesting that exists.
func reverseOrder(p *program) []mutant {
	takers := p.takers()
	var found []mutant
	for _, f := range p.functions {
		for _, s := range f.sections() {
			if s.owner != nil && !f.shared(f.root(s.owner)) {
				continue
			}
			for _, inner := range f.takenIn(s.held.node(), callDepth) {
				if inner.class != s.class {
					found = append(found, f.reverse(s.mutexCall, inner, takers[s.class])...)
				}
			}
		}
	}
	return found
}

// A nested lock is one that is taken, in path[0], while another is held.
type nested struct {
	mutexCall
	path []*function // innermost first
}

// takenIn passes over objects in local variables, which may be new and so not yet shared.
func (f *function) takenIn(n ast.Node, depth int) []nested {
	var found []nested
	for _, call := range direct[*ast.CallExpr](n) {
		if m, ok := f.mutexCall(call); ok {
			if m.acquires() && m.class != nil && (m.owner == nil || f.shared(f.root(m.owner))) {
				found = append(found, nested{m, []*function{f}})
			}
		} else if g := f.callee(call); g != nil && depth > 0 && f.sharesAll(call, g) {
			for _, inner := range g.takenIn(g.body, depth-1) {
				if !slices.ContainsFunc(found, func(other nested) bool { return other.class == inner.class }) {
					found = append(found, nested{inner.mutexCall, append(inner.path, f)})
				}
			}
		}
	}
	return found
}

// sharesAll also refuses a constant flag, which may make the callee skip its lock.
func (f *function) sharesAll(call *ast.CallExpr, callee *function) bool {
	if callee.receiver() != nil && !f.shared(f.root(operand(call))) {
		return false
	}
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return f.text(arg) == "true" || f.text(arg) == "false" })
}

// reverse takes outer under inner, by itself or through one of its takers.
func (f *function) reverse(outer mutexCall, inner nested, takers []taker) []mutant {
	outerType, outerLock := f.spell(f, outer, "outer")
	innerType, innerLock := f.spell(inner.path[0], inner.mutexCall, "inner")
	var params []string
	owner := ""
	if innerType != "" {
		params = append(params, "inner *"+innerType)
	}
	switch outerType {
	case "":
		if outer.owner != nil {
			owner = f.text(outer.owner)
		}
	case innerType:
		owner, outerLock = "inner", "inner"+strings.TrimPrefix(outerLock, "outer")
	default:
		owner, params = "outer", append(params, "outer *"+outerType)
	}

	plant := func(take string, through ...*ast.FuncDecl) mutant {
		name := "Planted" + f.serial()
		text := fmt.Sprintf("func %s(%s) { %s.Lock(); defer %[3]s.Unlock(); %s }", name, strings.Join(params, ", "), innerLock, take)
		for _, g := range inner.path {
			through = append(through, g.decl)
		}
		return mutant{
			in: f, at: f.decl.End(), added: name, what: "against " + f.decl.Name.Name + ": " + text,
			edits: []edit{insert(f.decl.End(), "; "+text)}, relies: through, orders: []types.Object{outer.class, inner.class},
		}
	}
	found := []mutant{plant(fmt.Sprintf("%s.Lock(); defer %[1]s.Unlock()", outerLock))}
	for _, t := range takers {
		// The function with the nesting would take the inner lock again, and two readers need not block.
		if !t.mayTouch(t.body, inner.class) && (!t.reads || !outer.reads()) {
			found = append(found, plant(t.call(f.file, owner), t.decl))
		}
	}
	return found
}

// spell returns, for use in f, the type of the owner of a lock that from takes, and the lock of a variable of that type.
func (f *function) spell(from *function, m mutexCall, variable string) (ownerType, lock string) {
	// A parameter cannot stand for a package variable, which callers may have no way to name.
	if m.owner == nil || from.global(from.root(m.owner)) {
		return "", m.lock
	}
	t := from.info().TypeOf(m.owner)
	if p, ok := t.(*types.Pointer); ok {
		t = p.Elem()
	}
	return f.typeName(t), variable + strings.TrimPrefix(m.lock, from.text(m.owner))
}
