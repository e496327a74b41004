package order

// An Index finds the edges of one graph by the lock that they take.
type Index struct {
	graph *Graph
	into  map[string][]Edge
}

// NewIndex indexes a graph that will not change.
func NewIndex(g *Graph) *Index {
	index := &Index{g, map[string][]Edge{}}
	for _, edge := range g.Edges {
		index.into[edge.To.ID] = append(index.into[edge.To.ID], edge)
	}
	return index
}

// LeadingTo returns the part of some graphs' union from which one of the locks can be reached.
// It holds every ring through them, and in a layered program little else.
func LeadingTo(locks []string, indexes []*Index) *Graph {
	part, seen := &Graph{}, map[string]bool{}
	for ; len(locks) > 0; locks = locks[1:] {
		id := locks[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		for _, index := range indexes {
			for _, edge := range index.into[id] {
				part.Edges, locks = append(part.Edges, edge), append(locks, edge.From.ID)
			}
			if index.graph.IsWritten(id) {
				part.Written = append(part.Written, id)
			}
		}
	}
	return Merge(part)
}
