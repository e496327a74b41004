package main

import (
	"fmt"
	"go/ast"
	"go/token"
)

// earlyUnlock releases the lock that guards a transaction's writes before the commit.
// Few functions have both a lock and a commit, so one that has no lock is given a mutex.
func earlyUnlock(p *program) []mutant {
	var found []mutant
	for _, t := range p.transactions() {
		if !t.writes() {
			continue
		}
		if t.callback {
			mu, edits := t.newMutex()
			edits = append(edits, insert(t.open.Pos(), fmt.Sprintf("%s.Lock(); defer %[1]s.Unlock(); ", mu)))
			found = append(found, mutant{in: t.function, at: t.open.Pos(), what: "a new mutex is held for the callback only", edits: edits})
		} else if m, ok := t.unlockAboveCommit(); ok {
			found = append(found, m)
		}
	}
	return found
}

func (t transaction) unlockAboveCommit() (mutant, bool) {
	b, commit := t.place(t.commit)
	// A jump would need an unlock of its own.
	if b.End() != t.open.End() || len(direct[*ast.BranchStmt](t.open.node())) > 0 {
		return mutant{}, false
	}
	exitsAfter := func(from token.Pos) []token.Pos {
		exits := []token.Pos{b[commit].Pos()}
		for _, ret := range direct[*ast.ReturnStmt](b[:commit].node()) {
			if ret.Pos() > from {
				exits = append(exits, ret.Pos())
			}
		}
		return exits
	}
	m := mutant{in: t.function, at: b[commit].Pos()}
	for i, s := range b {
		if d := t.deferredRelease(b, i); d != nil && s.Pos() < t.begin.Pos() {
			m.what, m.edits = "the deferred release moves above the commit", t.undefer(d, exitsAfter(d.End()))
			return m, true
		}
	}
	mu, edits := t.newMutex()
	edits = append(edits, insert(t.open.Pos(), mu+".Lock(); "))
	for _, exit := range exitsAfter(t.open.Pos()) {
		edits = append(edits, insert(exit, mu+".Unlock(); "))
	}
	m.what, m.edits = "a new mutex is released above the commit", edits
	return m, true
}

// newMutex declares a package variable for this function alone.
func (f *function) newMutex() (name string, edits []edit) {
	name = "plantedMu" + f.serial()
	return name, []edit{
		insert(f.syntax.Name.End(), fmt.Sprintf(`; import %sSync "sync"`, name)),
		insert(f.decl.End(), fmt.Sprintf("; var %s %[1]sSync.Mutex", name)),
	}
}
