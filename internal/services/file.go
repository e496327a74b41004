package services

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/stored"
)

var header = stored.Header{Kind: "lockvet graph", Version: 1}

// The stored form of a graph. It is spelt out so that the engine's own types are free to change.
type (
	document struct {
		stored.Header
		Edges []edge `json:"edges"`
		// Written holds the ids of the locks that something takes exclusively.
		Written []string `json:"written"`
	}
	edge struct {
		From      lock      `json:"from"`
		To        lock      `json:"to"`
		Inverted  bool      `json:"inverted,omitempty"`
		Witnesses []witness `json:"witnesses"`
	}
	lock struct {
		ID          string `json:"id"`
		Name        string `json:"name"`
		Distributed bool   `json:"distributed,omitempty"`
	}
	witness struct {
		At         place    `json:"at"`
		HeldAt     place    `json:"heldAt"`
		Via        []string `json:"via,omitempty"`
		FromShared bool     `json:"fromShared,omitempty"`
		ToShared   bool     `json:"toShared,omitempty"`
		Gates      []gate   `json:"gates,omitempty"`
	}
	gate struct {
		ID          string `json:"id"`
		Shared      bool   `json:"shared,omitempty"`
		Distributed bool   `json:"distributed,omitempty"`
	}
	place struct {
		File string `json:"file"`
		Line int    `json:"line"`
		Col  int    `json:"column"`
	}
)

// Export writes a graph as JSON. portable gives each file a name that does not depend on the machine.
func Export(out io.Writer, graph *order.Graph, portable func(file string) string) error {
	placeOf := func(at source.Pos) place { return place{portable(at.File), at.Line, at.Col} }
	lockOf := func(l order.Lock) lock { return lock{l.ID, l.Name, l.Distributed} }
	doc := document{Header: header, Edges: []edge{}, Written: append([]string{}, graph.Written...)}
	for _, e := range graph.Edges {
		exported := edge{From: lockOf(e.From), To: lockOf(e.To), Inverted: e.Inverted}
		for _, w := range e.Witnesses {
			var gates []gate
			for _, g := range w.Gates {
				gates = append(gates, gate{g.ID, g.Shared, g.Distributed})
			}
			exported.Witnesses = append(exported.Witnesses, witness{placeOf(w.At), placeOf(w.HeldAt), w.Via, w.FromShared, w.ToShared, gates})
		}
		doc.Edges = append(doc.Edges, exported)
	}
	return stored.Write(out, doc)
}

// Import reads an exported graph, as a service that is named after the file.
func Import(file string) (Service, error) {
	doc, err := stored.Read[document](file, header)
	if err != nil {
		return Service{}, err
	}
	if doc.Edges == nil {
		return Service{}, fmt.Errorf(`%s: the list "edges" is missing`, file)
	}
	graph := &order.Graph{Written: slices.Sorted(slices.Values(doc.Written))}
	for i, e := range doc.Edges {
		if e.From.ID == "" || e.To.ID == "" || len(e.Witnesses) == 0 {
			return Service{}, fmt.Errorf("%s: edge %d lacks a lock or a witness", file, i+1)
		}
		imported := order.Edge{From: e.From.lock(), To: e.To.lock(), Inverted: e.Inverted}
		for _, w := range e.Witnesses {
			var gates []order.Gate
			for _, g := range w.Gates {
				gates = append(gates, order.Gate{ID: g.ID, Shared: g.Shared, Distributed: g.Distributed})
			}
			imported.Witnesses = append(imported.Witnesses, order.Witness{
				At: w.At.pos(), HeldAt: w.HeldAt.pos(), Via: w.Via, FromShared: w.FromShared, ToShared: w.ToShared, Gates: gates,
			})
		}
		graph.Edges = append(graph.Edges, imported)
	}
	// Merging restores the order of edges in a file that was edited.
	return Service{Name: filepath.Base(file), Graph: order.Merge(graph), Imported: true}, nil
}

func (l lock) lock() order.Lock {
	return order.Lock{ID: l.ID, Name: cmp.Or(l.Name, l.ID), Distributed: l.Distributed}
}

// pos keeps the name relative. Only absolute names are ever opened, so a graph cannot make a report quote a file.
func (p place) pos() source.Pos {
	name := path.Join("/", filepath.ToSlash(p.File[len(filepath.VolumeName(p.File)):]))[1:]
	return source.Pos{File: name, Line: max(p.Line, 1), Col: max(p.Col, 1)}
}
