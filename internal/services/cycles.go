// Package services finds the lock cycles between programs that share no code, only distributed keys.
package services

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/source"
)

// A Service is a program, or the programs of another repository, and its lock order.
type Service struct {
	Name  string
	Graph *order.Graph
	// Imported says that the graph was read from a file, so that its places are not on this machine.
	Imported bool
}

// Cycles returns a finding for each cycle that no service has by itself.
// generated says which files a program wrote.
func Cycles(all []Service, generated func(file string) bool) []finding.Finding {
	if len(all) < 2 {
		return nil
	}
	var graphs []*order.Graph
	var blamed [][2]string
	owners := map[occurrence]Service{}
	// Where services share code, the first of them is named.
	for _, service := range slices.Backward(all) {
		shared := service.Graph.Distributed()
		graphs = append(graphs, shared)
		for _, cycle := range shared.Cycles() {
			blamed = append(blamed, cycle.Blamed())
		}
		for _, edge := range shared.Edges {
			for _, witness := range edge.Witnesses {
				owners[occurrence{edge.From.ID, edge.To.ID, witness.At}] = service
			}
		}
	}
	owner := func(edge order.Edge) Service {
		return owners[occurrence{edge.From.ID, edge.To.ID, edge.Witnesses[0].At}]
	}
	var findings []finding.Finding
	for _, cycle := range order.Merge(graphs...).CyclesBeyond(blamed, "") {
		cycle = cycle.BlameEditable(func(edge order.Edge) bool { return !owner(edge).Imported && !generated(edge.Witnesses[0].At.File) })
		var orders []string
		for _, edge := range cycle.Edges {
			orders = append(orders, fmt.Sprintf("%s takes %s first", owner(edge).Name, edge.From.Name))
		}
		f := cycle.Finding()
		f.Message = "across services (" + strings.Join(orders, ", ") + "): " + f.Message
		findings = append(findings, f)
	}
	return findings
}

// An occurrence is an edge at one place.
type occurrence struct {
	from, to string
	at       source.Pos
}
