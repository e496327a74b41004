package main

import (
	"go/ast"
	"go/types"
	"math/rand/v2"
	"slices"
)

// An urn holds the mutants that are still to be drawn.
//
// They are grouped by function and a group is drawn before one of its members, so that a function with
// many sites is no likelier than a function with one.
type urn struct {
	prog   *program
	groups map[*kind][][]mutant
}

// attempts bounds the type checks that one function's mutants cost in a round.
const attempts = 4

func newUrn(p *program, random *rand.Rand) *urn {
	u := &urn{p, map[*kind][][]mutant{}}
	for _, k := range kinds {
		var groups [][]mutant
		index := map[*ast.FuncDecl]int{}
		for _, m := range k.sites(p) {
			m.kind = k
			if _, ok := index[m.in.decl]; !ok {
				index[m.in.decl] = len(groups)
				groups = append(groups, nil)
			}
			groups[index[m.in.decl]] = append(groups[index[m.in.decl]], m)
		}
		shuffle(random, groups)
		for _, group := range groups {
			shuffle(random, group)
		}
		u.groups[k] = groups
	}
	return u
}

func shuffle[T any](random *rand.Rand, s []T) {
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// draw takes out mutants that compile together and leave each other alone, at most each of a kind.
// A function gets a kind only once, in whichever round.
func (u *urn) draw(each int) []mutant {
	var drawn []mutant
	for _, k := range kinds {
		var left [][]mutant
		limit := len(drawn) + each
		for _, group := range u.groups[k] {
			for tried := 0; tried < attempts && len(drawn) < limit; tried++ {
				i := slices.IndexFunc(group, func(m mutant) bool { return !slices.ContainsFunc(drawn, m.disturbs) })
				if i < 0 {
					break
				}
				if with := slices.Concat(drawn, group[i:i+1]); u.prog.compiles(with) {
					drawn, group = with, nil
					break
				}
				group = slices.Delete(group, i, i+1)
			}
			if len(group) > 0 {
				left = append(left, group)
			}
		}
		u.groups[k] = left
	}
	return drawn
}

func (m mutant) disturbs(other mutant) bool {
	return m.in.decl == other.in.decl || slices.Contains(m.relies, other.in.decl) || slices.Contains(other.relies, m.in.decl) ||
		slices.ContainsFunc(m.orders, func(class types.Object) bool { return slices.Contains(other.orders, class) })
}
