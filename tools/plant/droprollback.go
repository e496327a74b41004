package main

import (
	"go/ast"
	"regexp"
	"slices"
)

// dropRollback leaves a transaction open on one path.
func dropRollback(p *program) []mutant {
	var found []mutant
	for _, t := range p.transactions() {
		if t.callback || t.cancelled() {
			continue
		}
		var deferred []*ast.DeferStmt
		for _, d := range direct[*ast.DeferStmt](t.open.node()) {
			// One that recovers is there for panics.
			if len(callsNamed(d, "Rollback")) > 0 && len(callsNamed(d, "recover")) == 0 {
				deferred = append(deferred, d)
			}
		}
		for _, ret := range direct[*ast.ReturnStmt](t.open.node()) {
			if ret.End() > t.commit.Pos() || t.dies(ret) || t.endedByCallee(ret) {
				continue
			}
			b, i := t.place(ret)
			explicit := slices.DeleteFunc(slices.Clone(b[:i]), func(s ast.Stmt) bool { return !t.rollsBack(s) })
			switch {
			case len(deferred) == 0 && len(explicit) == 1:
				found = append(found, mutant{in: t.function, at: explicit[0].Pos(), what: "no rollback", edits: []edit{replace(explicit[0], "")}})
			case len(deferred) == 1 && deferred[0].End() < ret.Pos() && !t.rolledBackBefore(ret):
				found = append(found, mutant{in: t.function, at: deferred[0].Pos(), what: "no deferred rollback", edits: []edit{replace(deferred[0], "")}})
			}
		}
	}
	return found
}

func (t transaction) rollsBack(s ast.Stmt) bool {
	call := plainCall(s)
	return call != nil && callName(call) == "Rollback" && t.is(operand(call), t.handle)
}

func (t transaction) rolledBackBefore(ret *ast.ReturnStmt) bool {
	return slices.ContainsFunc(blocks(t.body), func(b block) bool {
		return slices.ContainsFunc(b, func(s ast.Stmt) bool { return t.rollsBack(s) && s.Pos() < ret.Pos() && contains(b, ret.Pos()) })
	})
}

func (t transaction) endedByCallee(ret *ast.ReturnStmt) bool {
	return slices.ContainsFunc(t.calls(), func(call *ast.CallExpr) bool {
		return call.Pos() < ret.End() && t.handedTo(call, func(_ *function, call *ast.CallExpr) bool { return callName(call) == "Rollback" })
	})
}

var cancellable = regexp.MustCompile(`^With(Cancel|Timeout|Deadline)`)

// cancelled reports whether the function cancels Begin's context, which rolls back in database/sql.
func (t transaction) cancelled() bool {
	return len(t.begin.Args) > 0 && slices.ContainsFunc(direct[*ast.CallExpr](t.decl.Body), func(call *ast.CallExpr) bool {
		return call.Pos() < t.begin.Pos() && cancellable.MatchString(callName(call))
	})
}
