package main

import (
	"go/ast"
	"go/token"
	"slices"
)

// dropUnlock leaves a lock held on one path while the others release it.
func dropUnlock(p *program) []mutant {
	var found []mutant
	for _, f := range p.functions {
		// A lock's own methods hold and release by design.
		if name := f.decl.Name.Name; remoteAcquire.MatchString(name) || remoteRelease.MatchString(name) {
			continue
		}
		for _, b := range blocks(f.body) {
			for i, s := range b {
				if d := f.deferredRelease(b, i); d != nil {
					found = append(found, f.forgetDeferred(d, b[i:])...)
				} else if lock := f.released(plainCall(s)); lock != "" && f.leaksWithout(b[i:], lock) {
					found = append(found, mutant{in: f, at: s.Pos(), what: "no release of " + lock, edits: []edit{replace(s, "")}})
				}
			}
		}
	}
	return found
}

// forgetDeferred turns a deferred release into one before each exit but one. The defer is rest[0].
func (f *function) forgetDeferred(d *ast.DeferStmt, rest block) []mutant {
	var exits, live []token.Pos
	for _, ret := range direct[*ast.ReturnStmt](rest.node()) {
		exits = append(exits, ret.Pos())
		if !f.dies(ret) {
			live = append(live, ret.Pos())
		}
	}
	if !rest.returns() {
		if rest.End() != block(f.body.List).End() {
			return nil
		}
		exits = append(exits, f.body.Rbrace)
	}
	if len(exits) < 2 {
		return nil
	}
	var found []mutant
	for _, forgotten := range live {
		others := slices.DeleteFunc(slices.Clone(exits), func(p token.Pos) bool { return p == forgotten })
		found = append(found, mutant{in: f, at: forgotten, what: "the deferred release runs at every exit but this", edits: f.undefer(d, others)})
	}
	return found
}

// undefer makes the deferred call at these positions instead.
func (f *function) undefer(d *ast.DeferStmt, at []token.Pos) []edit {
	call, edits := f.text(d.Call), []edit{replace(d, "")}
	if slices.ContainsFunc(at, func(p token.Pos) bool { return !f.portable(d.Call, p) }) {
		call, edits = "plantedRelease()", []edit{{d.Pos(), d.Call.Pos(), "plantedRelease := func() { "}, insert(d.End(), " }")}
	}
	for _, p := range at {
		edits = append(edits, insert(p, call+"; "))
	}
	return edits
}

// leaksWithout reports whether only the release rest[0] frees the lock on its path, while another path has its own.
func (f *function) leaksWithout(rest block, lock string) bool {
	release := rest[0]
	var acquire ast.Stmt
	for _, b := range blocks(f.body) {
		for _, s := range b {
			if s.End() <= release.Pos() && contains(b, release.Pos()) && f.acquired(s, lock) && (acquire == nil || s.Pos() > acquire.Pos()) {
				acquire = s
			}
		}
	}
	if acquire == nil || f.dies(rest[len(rest)-1]) {
		return false
	}
	// The path must leave the function with no further call on the lock.
	if !rest.returns() && rest.End() != block(f.body.List).End() {
		return false
	}
	for n := range ast.Preorder(rest[1:].node()) {
		if call, ok := n.(*ast.CallExpr); ok && (f.released(call) == lock || operand(call) != nil && f.text(operand(call)) == lock) {
			return false
		}
	}
	for _, d := range direct[*ast.DeferStmt](f.body) {
		for n := range ast.Preorder(d) {
			if call, ok := n.(*ast.CallExpr); ok && d.Pos() < rest.End() && f.released(call) == lock {
				return false
			}
		}
	}
	return slices.ContainsFunc(direct[*ast.CallExpr](f.body), func(call *ast.CallExpr) bool {
		return call.Pos() > acquire.End() && !contains(release, call.Pos()) && f.released(call) == lock
	})
}
