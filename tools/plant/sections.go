package main

import (
	"go/ast"
	"go/types"
	"slices"
)

// A section is a run of statements that all start with a local lock held.
type section struct {
	mutexCall
	held block
}

// sections ends each at the first statement that may release the lock, in a callee too.
func (f *function) sections() []section {
	var found []section
	for _, b := range blocks(f.body) {
		for i, s := range b {
			m, ok := f.mutexCall(plainCall(s))
			if !ok || !m.acquires() || m.class == nil {
				continue
			}
			rest := b[i+1:]
			if len(rest) > 1 && f.deferredRelease(b, i+1) != nil {
				rest = rest[1:]
			}
			end := slices.IndexFunc(rest, func(s ast.Stmt) bool { return f.mayTouch(s, m.class) })
			if end >= 0 {
				rest = rest[:end]
			}
			if len(rest) > 0 {
				found = append(found, section{m, rest})
			}
		}
	}
	return found
}

func (f *function) mayTouch(s ast.Stmt, class types.Object) bool {
	return f.reaches(s, callDepth, func(g *function, call *ast.CallExpr) bool {
		m, ok := g.mutexCall(call)
		return ok && m.class == class
	})
}

// A taker is a function that takes a package's lock, or its receiver's, on every path.
type taker struct {
	*function
	reads bool
}

// takers lists them by the class of the lock.
func (p *program) takers() map[types.Object][]taker {
	found := map[types.Object][]taker{}
	for _, f := range p.functions {
		if f.body != f.decl.Body || f.decl.Name.Name == "init" || f.decl.Name.Name == "main" {
			continue
		}
		if m, ok := f.alwaysTakes(callDepth); ok && (m.owner == nil) == (f.receiver() == nil) {
			found[m.class] = append(found[m.class], taker{f, m.reads()})
		}
	}
	return found
}

// alwaysTakes looks only at the first statement: an earlier one could return, or panic on a zero argument.
func (f *function) alwaysTakes(depth int) (mutexCall, bool) {
	if len(f.body.List) == 0 {
		return mutexCall{}, false
	}
	call := plainCall(f.body.List[0])
	if ret, ok := f.body.List[0].(*ast.ReturnStmt); ok && len(ret.Results) > 0 {
		call, _ = ret.Results[0].(*ast.CallExpr)
	}
	if call == nil {
		return mutexCall{}, false
	}
	if m, ok := f.mutexCall(call); ok {
		return m, m.acquires() && m.class != nil && (m.owner == nil || f.is(m.owner, f.receiver()))
	}
	if g := f.callee(call); g != nil && depth > 0 && (g.receiver() == nil || f.is(operand(call), f.receiver())) {
		return g.alwaysTakes(depth - 1)
	}
	return mutexCall{}, false
}

// call spells a call of t, with zero arguments, for the file in. The owner is "" for a package's lock.
func (t taker) call(in *file, owner string) string {
	text := t.decl.Name.Name + "("
	if owner != "" {
		text = owner + "." + text
	}
	signature := t.object().Signature()
	for i := range signature.Params().Len() {
		if i > 0 {
			text += ", "
		}
		text += "*new(" + in.typeName(signature.Params().At(i).Type()) + ")"
	}
	if signature.Variadic() {
		text += "..."
	}
	return text + ")"
}
