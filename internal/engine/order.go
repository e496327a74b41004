package engine

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/ignore"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/value"
)

// rank returns the place of a lock's class in the project's order.
func (r *Result) rank(lock observe.Lock) (rank int, ok bool) {
	if lock.Distributed {
		// What comes before the known text is taken for a prefix.
		return r.Config.Order.OfTemplate(strings.TrimPrefix(lock.ID, value.Wildcard))
	}
	if class, ok := r.Config.LocalClasses[lock.ID]; ok {
		return r.Config.Order.Named(class)
	}
	return 0, false
}

// Inversion returns the classes of a nesting that goes against the class order: first should be locked before second.
func (r *Result) Inversion(n observe.Nesting) (first, second string, inverted bool) {
	held, heldOK := r.rank(n.Held)
	taken, takenOK := r.rank(n.Taken)
	if !heldOK || !takenOK || taken >= held || n.Private {
		return "", "", false
	}
	classes := r.Config.Order.Classes()
	return classes[taken].Name, classes[held].Name, true
}

// edges returns the edges of the order graph that the nestings witness.
func (r *Result) edges(nestings []observe.Nesting) []order.Edge {
	// A call that ends by waiting for its caller's own lock is one bug, whatever else it takes on the way.
	relocks := map[[2]source.Pos]bool{}
	for _, n := range nestings {
		if n.Relation == observe.Same && !n.Taken.Try && (!n.Held.Shared || !n.Taken.Shared) {
			relocks[[2]source.Pos{n.At, n.Held.TakenAt}] = r.Config.Enabled("relock")
		}
	}
	var edges []order.Edge
	for _, n := range nestings {
		if n.Relation != observe.Different || n.Held.ID == "" || n.Taken.ID == "" || n.Private || n.At.InTest() || r.Config.Excluded(n.At.File) {
			continue
		}
		_, _, inverted := r.Inversion(n)
		if inverted = inverted && r.Config.Enabled("class-order"); !inverted && (n.Taken.Try || relocks[[2]source.Pos{n.At, n.Held.TakenAt}]) {
			continue
		}
		var ignored []ignore.Directive
		for _, at := range append(slices.Clip(n.Through), n.Held.TakenAt) {
			ignored = append(ignored, r.Ignores.Covering("cycle", at)...)
		}
		if r.UsedIgnores = append(r.UsedIgnores, ignored...); len(ignored) > 0 {
			continue
		}
		edges = append(edges, order.Edge{From: n.Held.Lock, To: n.Taken.Lock, Inverted: inverted, Witnesses: []order.Witness{{
			At: n.At, HeldAt: n.Held.TakenAt, Via: n.Via, FromShared: n.Held.Shared, ToShared: n.Taken.Shared, Gates: n.Gates,
			FromObject: n.Held.Object, ToObject: n.Taken.Object,
		}}})
	}
	return edges
}

// IsWritten reports whether the package or one of its imports takes a lock exclusively.
func (r *Result) IsWritten(id string) bool {
	return slices.ContainsFunc(r.Graphs, func(g *order.Graph) bool { return g.IsWritten(id) })
}

// graphs returns the lock order of each package that has one.
func (f *fact) graphs() (graphs []*order.Graph) {
	for _, r := range f.records {
		if g := r.head().Graph; g != nil && len(g.Edges)+len(g.Written) > 0 {
			graphs = append(graphs, g)
		}
	}
	return graphs
}

// newCycles returns the rings that none of a package's imports has reported. The largest import has
// searched its own packages, so such a ring passes through a lock of one of the others.
func (f *fact) newCycles(direct []*fact, dir string) []order.Cycle {
	searched := &fact{}
	for _, imported := range direct {
		if len(imported.records) > len(searched.records) {
			searched = imported
		}
	}
	var through []string
	var indexes []*order.Index
	var blamed [][2]string
	for _, r := range f.records {
		g := r.head().Graph
		if g == nil {
			continue
		}
		indexes, blamed = append(indexes, r.orderIndex()), append(blamed, r.head().Blamed...)
		if _, found := slices.BinarySearchFunc(searched.records, r, byPath); !found {
			through = append(through, g.Written...) // a writer makes readers wait for each other
			for _, edge := range g.Edges {
				through = append(through, edge.From.ID)
			}
		}
	}
	return order.LeadingTo(through, indexes).CyclesBeyond(blamed, dir)
}
