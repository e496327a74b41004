// Idle is a vet tool that declares a fact and does nothing: the least that a tool on the stock driver can cost.
package main

import (
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

type fact struct{}

func (*fact) AFact() {}

func main() {
	idle := &analysis.Analyzer{
		Name:      "idle",
		Doc:       "do nothing",
		FactTypes: []analysis.Fact{new(fact)},
		Run:       func(*analysis.Pass) (any, error) { return nil, nil },
	}
	idle.Flags.String("run", "", "any text, to get past the cache")
	unitchecker.Main(idle)
}
