package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// A kind is one way to plant a bug.
type kind struct {
	name  string
	rule  string // the one that should report it
	sites func(*program) []mutant
}

// The kinds with few sites come first, since a function takes one mutant a round.
var kinds = []*kind{
	{"reverse-order", "cycle", reverseOrder},
	{"drop-rollback", "tx-leak", dropRollback},
	{"drop-unlock", "lock-leak", dropUnlock},
	{"use-pool", "tx-bypass", usePool},
	{"early-unlock", "early-unlock", earlyUnlock},
	{"relock", "relock", relock},
}

// A mutant is one planted bug.
type mutant struct {
	kind  *kind
	in    *function
	at    token.Pos
	what  string
	edits []edit
	// added names the function that the mutant adds at the position at, if it adds one.
	added string
	// Another mutant in one of these functions, or on the order of these locks, could undo or hide this one.
	relies []*ast.FuncDecl
	orders []types.Object
}

func (m mutant) name() string {
	if m.added != "" {
		return m.added
	}
	return m.in.decl.Name.Name
}

// covers reports whether the remark lies in the mutated function.
func (m mutant) covers(r remark) bool {
	from, to := m.in.decl.Pos(), m.in.decl.End()
	if m.added != "" {
		from, to = m.at, m.at
	}
	return r.File == m.in.name && m.in.line(from) <= r.Line && r.Line <= m.in.line(to)
}

func (m mutant) String() string {
	return fmt.Sprintf("%s %s:%d %s: %s", m.kind.name, m.in.name, m.in.line(m.at), m.name(), m.what)
}
