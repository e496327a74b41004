package order

import (
	"cmp"
	"maps"
	"slices"
)

// mostWitnesses is how many witnesses an edge keeps of each kind that a cycle search tells apart.
const mostWitnesses = 6

// New returns the graph of the edges, which may repeat.
func New(edges []Edge, written []string) *Graph { return Merge(&Graph{edges, written}) }

// Merge returns the union of graphs.
func Merge(graphs ...*Graph) *Graph {
	byEnds := map[[2]string]*Edge{}
	merged := &Graph{}
	for _, g := range graphs {
		merged.Written = append(merged.Written, g.Written...)
		for _, edge := range g.Edges {
			known := byEnds[edge.ends()]
			if known == nil {
				known = &Edge{From: edge.From, To: edge.To}
				byEnds[edge.ends()] = known
			}
			known.Inverted = known.Inverted || edge.Inverted
			known.Witnesses = append(known.Witnesses, edge.Witnesses...)
		}
	}
	slices.Sort(merged.Written)
	merged.Written = slices.Compact(merged.Written)
	for _, ends := range slices.SortedFunc(maps.Keys(byEnds), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		edge := byEnds[ends]
		edge.Witnesses = thin(edge.Witnesses)
		merged.Edges = append(merged.Edges, *edge)
	}
	return merged
}

func (e *Edge) ends() [2]string { return [2]string{e.From.ID, e.To.ID} }

// thin keeps the least guarded and most direct witnesses.
func thin(witnesses []Witness) []Witness {
	slices.SortFunc(witnesses, func(a, b Witness) int {
		return cmp.Or(len(a.Gates)-len(b.Gates), len(a.Via)-len(b.Via), a.At.Compare(b.At), a.HeldAt.Compare(b.HeldAt), slices.Compare(a.Via, b.Via))
	})
	var kept []Witness
	for _, w := range witnesses {
		covering, repeated := 0, false
		for _, k := range kept {
			if k.covers(w) {
				covering, repeated = covering+1, repeated || k.At == w.At
			}
		}
		if !repeated && covering < mostWitnesses && len(kept) < 2*mostWitnesses {
			kept = append(kept, w)
		}
	}
	return kept
}

// covers reports whether w can be part of every deadlock that other can.
func (w Witness) covers(other Witness) bool {
	return (w.FromObject == "" || w.FromObject == other.FromObject) && (w.ToObject == "" || w.ToObject == other.ToObject) &&
		(!w.FromShared || other.FromShared) && (!w.ToShared || other.ToShared) &&
		!slices.ContainsFunc(w.Gates, func(gate Gate) bool { return !slices.Contains(other.Gates, gate) })
}

// Distributed returns the part of the graph that other programs share.
func (g *Graph) Distributed() *Graph {
	shared := &Graph{}
	for _, edge := range g.Edges {
		if !edge.From.Distributed || !edge.To.Distributed {
			continue
		}
		edge.Witnesses = slices.Clone(edge.Witnesses)
		for i, w := range edge.Witnesses {
			// A mutex keeps nobody in another process out.
			edge.Witnesses[i].Gates = slices.DeleteFunc(slices.Clone(w.Gates), func(gate Gate) bool { return !gate.Distributed })
		}
		shared.Edges = append(shared.Edges, edge)
	}
	shared.Written = g.Written
	return shared
}

// IsWritten reports whether something takes the lock exclusively.
func (g *Graph) IsWritten(id string) bool {
	_, found := slices.BinarySearch(g.Written, id)
	return found
}
