package cli

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/lockvet/lockvet/internal/baseline"
	"github.com/lockvet/lockvet/internal/drivertest"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/services"
	"github.com/lockvet/lockvet/internal/source"
)

const entries = 100_000

// BenchmarkLargeFiles runs the commands that read a baseline or a graph on ones with 100,000 entries.
func BenchmarkLargeFiles(b *testing.B) {
	b.Chdir(b.TempDir())
	drivertest.Write(b, ".", "-- go.mod --\nmodule example.com/shop\n-- shop.go --\npackage shop\n")
	random := rand.New(rand.NewPCG(1, 2))
	var known []baseline.Entry
	var edges, reversed []order.Edge
	for i := range entries {
		known = append(known, baseline.Entry{Rule: "relock", Package: "example.com/shop", Function: fmt.Sprint("F", i), Code: "mu.Lock()"})
		from := random.IntN(entries / 5)
		edges = append(edges, edge(from, from+1+random.IntN(entries/5-from)))
		if i < 10 {
			reversed = append(reversed, order.Edge{From: edges[i].To, To: edges[i].From, Witnesses: edges[i].Witnesses})
		}
	}
	asIs := func(file string) string { return file }
	write(b, "baseline", func(out io.Writer) error { return baseline.Write(out, known) })
	write(b, "ours.json", func(out io.Writer) error { return services.Export(out, order.New(edges, nil), asIs) })
	write(b, "theirs.json", func(out io.Writer) error { return services.Export(out, order.New(reversed, nil), asIs) })

	for _, c := range []struct {
		name string
		args []string
		code int
	}{
		{"baseline", []string{"-baseline=baseline"}, exitClean},
		{"check", []string{"ours.json", "theirs.json"}, exitFindings},
		{"draw", []string{"graph", "ours.json", "theirs.json"}, exitClean},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if code := Main(c.args, io.Discard, os.Stderr); code != c.code {
					b.Fatalf("exit code %d, want %d", code, c.code)
				}
			}
		})
	}
}

func edge(from, to int) order.Edge {
	key := func(n int) order.Lock {
		template := fmt.Sprintf("k%d:*", n)
		return order.Lock{ID: template, Name: template, Distributed: true}
	}
	at := source.Pos{File: "example.com/shop/shop.go", Line: 1 + from, Col: 1}
	return order.Edge{From: key(from), To: key(to), Witnesses: []order.Witness{{At: at, HeldAt: at}}}
}

func write(b *testing.B, file string, produce func(io.Writer) error) {
	if err := (&invocation{outputFile: file}).emit(produce); err != nil {
		b.Fatal(err)
	}
}
