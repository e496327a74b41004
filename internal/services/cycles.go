// Package services finds the lock cycles between programs that share no code, only distributed keys.
package services

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/order"
)

// A Service is a program, or the programs of another repository, and its lock order.
type Service struct {
	Name  string
	Graph *order.Graph
	// Imported says that the graph was read from a file, so that its places are not on this machine.
	Imported bool
}

// Cycles returns a finding for each cycle that no service has by itself.
// hidden says in which files a finding would not be shown.
func Cycles(all []Service, hidden func(file string) bool) []finding.Finding {
	if len(all) < 2 {
		return nil
	}
	shared := make([]Service, len(all))
	graphs := make([]*order.Graph, len(all))
	var blamed [][2]string
	for i, service := range all {
		service.Graph = service.Graph.Distributed()
		shared[i], graphs[i] = service, service.Graph
		for _, cycle := range service.Graph.Cycles() {
			blamed = append(blamed, cycle.Blamed())
		}
	}
	var findings []finding.Finding
	for _, cycle := range order.Merge(graphs...).CyclesBeyond(blamed, "") {
		findings = append(findings, describe(cycle, shared, hidden))
	}
	return findings
}

// describe blames a line that the user sees and can change if there is one, and names the service of each edge.
func describe(cycle order.Cycle, all []Service, hidden func(file string) bool) finding.Finding {
	editable := func(e order.Edge) bool { return !owner(e, all).Imported && !hidden(e.Witnesses[0].At.File) }
	if i := slices.IndexFunc(cycle.Edges, editable); i > 0 {
		cycle.Edges = slices.Concat(cycle.Edges[i:], cycle.Edges[:i])
	}
	var orders []string
	for _, edge := range cycle.Edges {
		orders = append(orders, fmt.Sprintf("%s takes %s first", owner(edge, all).Name, edge.From.Name))
	}
	f := cycle.Finding()
	f.Message = "across services (" + strings.Join(orders, ", ") + "): " + f.Message
	return f
}

// owner returns the first service that has the witness chosen for an edge.
func owner(edge order.Edge, all []Service) Service {
	for _, service := range all {
		for _, e := range service.Graph.Edges {
			if e.From.ID == edge.From.ID && e.To.ID == edge.To.ID &&
				slices.ContainsFunc(e.Witnesses, func(w order.Witness) bool { return w.At == edge.Witnesses[0].At }) {
				return service
			}
		}
	}
	return Service{Name: "a service"}
}
