package main

import (
	"go/ast"
	"go/types"
)

// relock calls a function that takes a lock from a place where that lock is held.
func relock(p *program) []mutant {
	takers := p.takers()
	written := map[types.Object]bool{}
	for _, f := range p.functions {
		for _, m := range f.mutexCalls(f.body) {
			written[m.class] = written[m.class] || !m.reads()
		}
	}

	var found []mutant
	for _, f := range p.functions {
		for _, s := range f.sections() {
			owner := ""
			if s.owner != nil {
				// A call might return another instance the second time.
				if len(direct[*ast.CallExpr](s.owner)) > 0 {
					continue
				}
				owner = f.text(s.owner)
			}
			for _, t := range takers[s.class] {
				// Readers block each other only behind a writer.
				if t.decl == f.decl || s.reads() && t.reads && !written[s.class] {
					continue
				}
				call := t.call(f.file, owner)
				for _, stmt := range s.held {
					if s.owner == nil || f.portable(s.owner, stmt.Pos()) {
						found = append(found, mutant{
							in: f, at: stmt.Pos(), what: call + " under " + f.text(s.CallExpr),
							edits: []edit{insert(stmt.Pos(), call+"; ")}, relies: []*ast.FuncDecl{t.decl},
						})
					}
				}
			}
		}
	}
	return found
}
