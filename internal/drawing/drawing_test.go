package drawing

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
)

func edge(from, to string) order.Edge {
	return order.Edge{
		From: order.Lock{ID: from, Name: from}, To: order.Lock{ID: to, Name: to},
		Witnesses: []order.Witness{{At: source.Pos{File: "/p/a.go", Line: 7}}},
	}
}

func TestNamesStayText(t *testing.T) {
	d := New(&order.Graph{Edges: []order.Edge{edge("a\"]; x --> y\n<b>*\\N&lt;", "b")}}, nil, Options{})
	if want := `n0["a#34;#93;#59;#32;x#32;#45;#45;#62;#32;y#92;n#60;b#62;#42;#92;N#38;lt#59;"]`; !strings.Contains(d.mermaid(), want) {
		t.Errorf("want %s in\n%s", want, d.mermaid())
	}
	if want := `n0 [label="a\"]; x --> y\\n<b>*\\N&amp;lt;"];`; !strings.Contains(d.dot(), want) {
		t.Errorf("want %s in\n%s", want, d.dot())
	}
}

func TestACrowdedGraphLosesOnlyImpliedEdges(t *testing.T) {
	graph := &order.Graph{}
	for i := range 10 {
		for j := i + 1; j < 10; j++ {
			graph.Edges = append(graph.Edges, edge(fmt.Sprint(i), fmt.Sprint(j)))
		}
	}
	d := New(graph, nil, Options{})
	if len(d.arrows) != 9 || d.hidden != 36 || slices.ContainsFunc(d.arrows, func(a arrow) bool { return a.to != a.from+1 }) {
		t.Errorf("want the chain from 0 to 9, got %v with %d hidden", d.arrows, d.hidden)
	}
	if all := New(graph, nil, Options{All: true}); len(all.arrows) != 45 {
		t.Errorf("All drew %d of 45 edges", len(all.arrows))
	}
	if focused := New(graph, nil, Options{Focus: "3"}); len(focused.arrows) != 9 {
		t.Errorf("Focus drew %d edges, want the 9 of one lock", len(focused.arrows))
	}
	if caption := New(graph, nil, Options{Focus: "none"}).caption(); !strings.Contains(caption, "-focus") {
		t.Errorf("a Focus that matches nothing is captioned %q", caption)
	}
}

func TestAHugeGraphKeepsItsFaultsAndTheirNeighbours(t *testing.T) {
	graph := &order.Graph{}
	for i := range 500 {
		graph.Edges = append(graph.Edges, edge(fmt.Sprint("a", i), fmt.Sprint("b", i)))
	}
	ring := []order.Edge{edge("x", "y"), edge("y", "x")}
	backwards := edge("coupon", "stock")
	backwards.Inverted = true
	graph.Edges = append(graph.Edges, ring[0], ring[1], backwards, edge("y", "neighbour"))

	d := New(graph, []order.Cycle{{Edges: ring}}, Options{})
	text := d.dot()
	if len(d.arrows) != maxArrows || strings.Count(text, `"cycle\n`) != 2 || strings.Count(text, "style=dashed") != 1 ||
		!strings.Contains(text, "neighbour") || !strings.Contains(text, "444 more are hidden") {
		t.Errorf("got\n%s", text)
	}
}

// FuzzLabel checks that a lock's name can only ever be the text of its label.
func FuzzLabel(f *testing.F) {
	f.Add("stock:*")
	f.Add("a\"]\n click n0 call x() \\")
	shapes := map[string]*regexp.Regexp{
		"mermaid": regexp.MustCompile(`\nflowchart TB\n    n0\["([\pL\p{Nd}./:_*-]|#\d+;)*"\]\n    n1\["other"\]\n    n0 -->\|"a.go:7"\| n1\n$`),
		"dot":     regexp.MustCompile(`\];\n    n0 \[label="([^"\\\n]|\\[\\"])*"\];\n    n1 \[label="other"\];\n    n0 -> n1 \[label="a.go:7"\];\n}\n$`),
	}
	f.Fuzz(func(t *testing.T, name string) {
		if name == "other" {
			t.Skip()
		}
		d := New(&order.Graph{Edges: []order.Edge{edge(name, "other")}}, nil, Options{})
		for format, shape := range shapes {
			if text := Formats[format](d); !shape.MatchString(text) || !utf8.ValidString(text) {
				t.Errorf("%q breaks out in %s:\n%s", name, format, text)
			}
		}
	})
}
