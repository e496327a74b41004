package order

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/source"
)

// A Cycle is a ring of edges that can deadlock. Each has one witness, and the first is the one to blame.
type Cycle struct {
	Edges []Edge
	// Also lists other lines at which that first edge occurs.
	Also []source.Pos
}

// longestCycle is the most locks that a reported ring has.
const longestCycle = 32

// searchSteps bounds the search for a ring through one edge. Once a graph has cost allSteps, no longer rings are looked for.
const searchSteps, allSteps = 20_000, 5_000_000

// Cycles returns the rings of the graph, shortest first. No two blame one edge, and none needs an edge that another blames.
func (g *Graph) Cycles() []Cycle { return g.CyclesBeyond(nil, "") }

// CyclesBeyond is [Graph.Cycles] for a graph in which the given edges have been blamed already.
// Other things being equal, it blames a line in the directory near.
func (g *Graph) CyclesBeyond(blamed [][2]string, near string) []Cycle {
	s := &search{Graph: g, near: near, out: map[string][]*Edge{}, blamed: map[[2]string]bool{}}
	for _, ends := range blamed {
		s.blamed[ends] = true
	}
	for i := range g.Edges {
		if edge := &g.Edges[i]; !edge.Inverted && !s.blamed[edge.ends()] {
			s.out[edge.From.ID] = append(s.out[edge.From.ID], edge)
		}
	}
	var cycles []Cycle
	spent := 0
	for length := 2; length <= longestCycle && spent < allSteps && s.trim(); length++ {
		for i := range g.Edges {
			if edge := &g.Edges[i]; (length == 2 || spent < allSteps) && slices.Contains(s.out[edge.From.ID], edge) {
				spent += s.steps
				s.ring, s.steps = s.ring[:0], 0
				if s.extend(edge, length) {
					cycles = append(cycles, s.blame())
				}
			}
		}
	}
	return cycles
}

type search struct {
	*Graph
	out    map[string][]*Edge
	blamed map[[2]string]bool
	near   string
	ring   []step
	steps  int
}

type step struct {
	*Edge
	Witness
}

// trim drops the edges that lie on no ring, by Tarjan's algorithm, and reports whether any are left.
func (s *search) trim() bool {
	index, low, component := map[string]int{}, map[string]int{}, map[string]int{}
	var stack []string
	var visit func(node string)
	visit = func(node string) {
		index[node] = len(index) + 1
		low[node], stack = index[node], append(stack, node)
		for _, edge := range s.out[node] {
			if index[edge.To.ID] == 0 {
				visit(edge.To.ID)
			}
			if component[edge.To.ID] == 0 {
				low[node] = min(low[node], low[edge.To.ID])
			}
		}
		for low[node] == index[node] && component[node] == 0 {
			component[stack[len(stack)-1]], stack = index[node], stack[:len(stack)-1]
		}
	}
	for node := range s.out {
		if index[node] == 0 {
			visit(node)
		}
	}
	for node, edges := range s.out {
		if s.out[node] = slices.DeleteFunc(edges, func(e *Edge) bool { return component[e.To.ID] != component[node] }); len(s.out[node]) == 0 {
			delete(s.out, node)
		}
	}
	return len(s.out) > 0
}

// extend tries to continue the ring with edge, and to close it in exactly left edges.
func (s *search) extend(edge *Edge, left int) bool {
	if s.steps++; s.steps > searchSteps {
		return false
	}
	start := edge.From.ID
	if len(s.ring) > 0 {
		start = s.ring[0].From.ID
	}
	if (edge.To.ID == start) != (left == 1) || slices.ContainsFunc(s.ring, func(earlier step) bool { return earlier.To.ID == edge.To.ID }) {
		return false
	}
	for _, w := range edge.Witnesses {
		next := step{edge, w}
		if slices.ContainsFunc(s.ring, next.excludes) || len(s.ring) > 0 && !s.blocks(s.ring[len(s.ring)-1], next) {
			continue
		}
		s.ring = append(s.ring, next)
		if left == 1 && s.blocks(next, s.ring[0]) || left > 1 && slices.ContainsFunc(s.out[edge.To.ID], func(e *Edge) bool { return s.extend(e, left-1) }) {
			return true
		}
		s.ring = s.ring[:len(s.ring)-1]
	}
	return false
}

// blocks reports whether the goroutine at waiter can be held up by the one at holder.
// Two readers can, if a writer may queue between them; in a longer ring that asks too much of chance.
func (s *search) blocks(waiter, holder step) bool {
	if !strings.HasPrefix(waiter.ToObject, holder.FromObject) && !strings.HasPrefix(holder.FromObject, waiter.ToObject) {
		return false
	}
	return !waiter.ToShared || !holder.FromShared || s.IsWritten(waiter.To.ID) && waiter.From.ID == holder.To.ID
}

// excludes reports whether two witnesses hold a common lock, so that they cannot run at once.
func (a step) excludes(b step) bool {
	holds := func(s step) []Gate {
		return append(slices.Clip(s.Gates), Gate{s.From.ID, s.FromShared, s.From.Distributed})
	}
	everywhere := a.From.Distributed && a.To.Distributed && b.From.Distributed && b.To.Distributed
	return slices.ContainsFunc(holds(a), func(mine Gate) bool {
		return (mine.Distributed || !everywhere) &&
			slices.ContainsFunc(holds(b), func(theirs Gate) bool { return mine.ID == theirs.ID && (!mine.Shared || !theirs.Shared) })
	})
}

// blame turns the ring so that it starts with the edge that the rest of the graph supports least,
// or else the latest, and takes that edge out of the search.
func (s *search) blame() Cycle {
	distance := func(st step) int {
		if filepath.Dir(st.At.File) == s.near {
			return 0
		}
		return 1
	}
	odd := slices.MinFunc(s.ring, func(a, b step) int {
		return cmp.Or(s.support(a.Edge)-s.support(b.Edge), len(a.Witnesses)-len(b.Witnesses), distance(a)-distance(b), b.At.Compare(a.At))
	})
	first := slices.IndexFunc(s.ring, func(st step) bool { return st.Edge == odd.Edge })
	var cycle Cycle
	for _, st := range slices.Concat(s.ring[first:], s.ring[:first]) {
		cycle.Edges = append(cycle.Edges, Edge{From: st.From, To: st.To, Witnesses: []Witness{st.Witness}})
	}
	for _, w := range odd.Witnesses {
		if w.At != odd.At && len(w.Gates) <= len(odd.Gates) {
			cycle.Also = append(cycle.Also, w.At)
		}
	}
	s.out[odd.From.ID] = slices.DeleteFunc(s.out[odd.From.ID], func(e *Edge) bool { return e == odd.Edge })
	return cycle
}

// support counts the detours of two edges that lead the same way as an edge.
// Were the edge blamed, each would leave a longer ring to report.
func (s *search) support(edge *Edge) (detours int) {
	for _, first := range s.out[edge.From.ID] {
		if slices.ContainsFunc(s.out[first.To.ID], func(second *Edge) bool { return second.To.ID == edge.To.ID }) {
			detours++
		}
	}
	return detours
}

// BlameEditable turns a cycle so that it blames a line which the user can change, if it has one.
func (c Cycle) BlameEditable(editable func(Edge) bool) Cycle {
	if i := slices.IndexFunc(c.Edges, editable); i > 0 {
		return Cycle{Edges: slices.Concat(c.Edges[i:], c.Edges[:i])}
	}
	return c
}

// Where returns the line to blame.
func (c Cycle) Where() source.Pos { return c.Edges[0].Witnesses[0].At }

// Blamed identifies the edge to blame.
func (c Cycle) Blamed() [2]string { return c.Edges[0].ends() }

// Finding words the cycle for the user.
func (c Cycle) Finding() finding.Finding {
	first, w := c.Edges[0], c.Edges[0].Witnesses[0]
	var others []string
	var steps []finding.Step
	allDistributed := true
	for i, edge := range c.Edges {
		w := edge.Witnesses[0]
		if i > 0 {
			others = append(others, fmt.Sprintf("%s is locked while %s is held (%s%s)", edge.To.Name, edge.From.Name, w.At, w.Via))
		}
		steps = append(steps,
			finding.Step{At: w.HeldAt, Note: edge.From.Name + " is locked"},
			finding.Step{At: w.At, Note: edge.To.Name + " is locked under it"})
		allDistributed = allDistributed && edge.From.Distributed
	}
	also := ""
	for _, at := range c.Also {
		also += "; also at " + at.String()
		steps = append(steps, finding.Step{At: at, Note: first.To.Name + " is locked under " + first.From.Name + " here too"})
	}
	cure := "lock them in one order everywhere, or release the first before taking the next"
	if allDistributed {
		cure = "take them in one MultiLock, or in one order everywhere"
	}
	return finding.Finding{
		Rule: "cycle", At: w.At, Steps: steps,
		Message: fmt.Sprintf("%s locked while %s is held (%s%s%s), but elsewhere %s, so this can deadlock: %s",
			first.To.Name, first.From.Name, w.HeldAt, w.Via, also, strings.Join(others, " and "), cure),
	}
}
