// Package drawing draws a lock order graph, as Mermaid or as DOT.
package drawing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/order"
)

// A mark says what is wrong with an edge.
type mark string

const (
	sound    mark = ""
	inCycle  mark = "cycle"
	inverted mark = "against the class order"
)

type arrow struct {
	from, to int // indexes of locks
	mark     mark
	place    string
}

// A Drawing is the part of a graph that is shown.
type Drawing struct {
	locks  []order.Lock
	arrows []arrow
	// hidden counts the edges that were left out to keep the drawing readable.
	hidden  int
	focused bool
}

// Options choose what to draw.
type Options struct {
	// Focus keeps only the edges of locks whose name or id contains it.
	Focus string
	// All draws every edge, however many there are.
	All bool
}

// Formats holds the ways to write a drawing, by name.
var Formats = map[string]func(*Drawing) string{
	"mermaid": (*Drawing).mermaid,
	"dot":     (*Drawing).dot,
}

// New lays out a graph. cycles are those to mark.
func New(graph *order.Graph, cycles []order.Cycle, opts Options) *Drawing {
	culprits := map[[2]string]order.Witness{}
	for _, cycle := range cycles {
		for _, edge := range cycle.Edges {
			culprits[[2]string{edge.From.ID, edge.To.ID}] = edge.Witnesses[0]
		}
	}
	d := &Drawing{focused: opts.Focus != ""}
	indexes := map[string]int{}
	index := func(lock order.Lock) int {
		if _, ok := indexes[lock.ID]; !ok {
			indexes[lock.ID], d.locks = len(d.locks), append(d.locks, lock)
		}
		return indexes[lock.ID]
	}
	for _, edge := range graph.Edges {
		if !strings.Contains(strings.Join([]string{edge.From.ID, edge.From.Name, edge.To.ID, edge.To.Name}, "\n"), opts.Focus) || len(edge.Witnesses) == 0 {
			continue
		}
		a := arrow{from: index(edge.From), to: index(edge.To), place: edge.Witnesses[0].At.String()}
		if witness, ok := culprits[[2]string{edge.From.ID, edge.To.ID}]; ok {
			a.mark, a.place = inCycle, witness.At.String()
		} else if edge.Inverted {
			a.mark = inverted
		}
		d.arrows = append(d.arrows, a)
	}
	d.qualifyNamesakes()
	if !opts.All {
		d.thin()
	}
	return d
}

// qualifyNamesakes shows more of the id where two locks have one name.
func (d *Drawing) qualifyNamesakes() {
	count := map[string]int{}
	for _, lock := range d.locks {
		count[lock.Name]++
	}
	for i, lock := range d.locks {
		if count[lock.Name] > 1 && !lock.Distributed {
			parts := strings.Split(lock.ID, "/")
			d.locks[i].Name = strings.Join(parts[max(len(parts)-2, 0):], "/")
		}
	}
}

// shown returns the indexes of the locks that an arrow touches.
func (d *Drawing) shown() []int {
	var indexes []int
	for _, a := range d.arrows {
		indexes = append(indexes, a.from, a.to)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// caption says how to read the drawing.
func (d *Drawing) caption() string {
	switch {
	case len(d.arrows) == 0 && d.focused:
		return "no lock in the order has a name that contains the text of -focus"
	case len(d.arrows) == 0:
		return "no lock is taken while another is held"
	case d.hidden > 0:
		return fmt.Sprintf("An arrow leads from a held lock to one taken under it. %d more are hidden: see -focus and -all.", d.hidden)
	}
	return "An arrow leads from a held lock to one taken under it."
}
