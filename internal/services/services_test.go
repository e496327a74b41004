package services

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
)

// version1 must open in every later release. It is never edited.
const version1 = "testdata/version1.json"

func key(template string) order.Lock {
	return order.Lock{ID: template, Name: template, Distributed: true}
}

func at(file string, line, col int) source.Pos {
	return source.Pos{File: "example.com/orders/" + file, Line: line, Col: col}
}

func TestVersion1StillOpens(t *testing.T) {
	got, err := Import(version1)
	want := Service{Name: "version1.json", Imported: true, Graph: &order.Graph{
		Written: []string{"order:*", "user:*"},
		Edges: []order.Edge{{
			From: key("coupon:*"), To: order.Lock{ID: "example.com/orders.Cart.mu", Name: "orders.Cart.mu"}, Inverted: true,
			Witnesses: []order.Witness{{At: at("cart.go", 8, 11), HeldAt: at("cart.go", 5, 20)}},
		}, {
			From: key("order:*"), To: key("user:*"),
			Witnesses: []order.Witness{{
				At: at("ship.go", 15, 27), HeldAt: at("ship.go", 10, 26), Via: source.Calls{"notify", "With"}, FromShared: true, ToShared: true,
				Gates: []order.Gate{{ID: "tenant:*", Shared: true, Distributed: true}},
			}},
		}},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got.Graph, err, want.Graph)
	}
}

func TestTheOtherPlacesOfAnEdgeStayWithIt(t *testing.T) {
	theirs := order.Edge{From: key("a:*"), To: key("b:*"), Witnesses: []order.Witness{{At: at("z.go", 1, 1)}}}
	ours := order.Edge{From: key("b:*"), To: key("a:*"), Witnesses: []order.Witness{{At: at("a.go", 1, 1)}}}
	cycle := order.Cycle{Edges: []order.Edge{theirs, ours}, Also: []source.Pos{at("z.go", 2, 1)}}
	got := cycle.BlameEditable(func(e order.Edge) bool { return e.From == ours.From })
	if got.Where() != at("a.go", 1, 1) || len(got.Also) > 0 {
		t.Errorf("got %+v", got)
	}
}

// FuzzImport checks that a file is refused by its name, or else names no file of
// this machine, can be searched for cycles, and is the same after another export.
func FuzzImport(f *testing.F) {
	sample, err := os.ReadFile(version1)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add(bytes.ReplaceAll(sample, []byte(`"example.com/orders/`), []byte(`"/../`)))
	f.Add(bytes.ReplaceAll(sample, []byte(`"user:*"`), []byte(`"order:*"`)))
	opposite := Service{Name: "users", Graph: order.New([]order.Edge{
		{From: key("user:*"), To: key("order:*"), Witnesses: []order.Witness{{At: at("merge.go", 3, 1)}}},
	}, nil)}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := filepath.Join(t.TempDir(), "g.json")
		read := func(text []byte) (Service, error) {
			if err := os.WriteFile(file, text, 0o666); err != nil {
				t.Fatal(err)
			}
			return Import(file)
		}
		export := func(s Service) []byte {
			var out bytes.Buffer
			if err := Export(&out, s.Graph, func(file string) string { return file }); err != nil {
				t.Fatal(err)
			}
			return out.Bytes()
		}
		service, err := read(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), file+":") {
				t.Errorf("no file in %q", err)
			}
			return
		}
		for _, edge := range service.Graph.Edges {
			for _, w := range edge.Witnesses {
				if filepath.IsAbs(w.At.File) || filepath.IsAbs(w.HeldAt.File) || w.At.Line < 1 {
					t.Errorf("the witness %+v is no place in another repository", w)
				}
			}
		}
		for _, f := range Cycles([]Service{service, opposite}, func(string) bool { return false }) {
			if !strings.Contains(f.Message, "g.json takes") {
				t.Errorf("a cycle does not name its service: %s", f.Message)
			}
		}
		if again, err := read(export(service)); err != nil || !bytes.Equal(export(again), export(service)) {
			t.Errorf("%s\nchanges when it is read again: %v", export(service), err)
		}
	})
}
