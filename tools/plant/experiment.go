package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// An experiment measures one binary on one module.
type experiment struct {
	module, scratch, lockvet string
	seed                     uint64
	rounds, each             int
}

// run leaves the last round's mutants in the scratch directory.
func (e experiment) run() (*result, error) {
	dir, err := copyModule(e.module, e.scratch)
	if err != nil {
		return nil, err
	}
	prog, err := load(dir)
	if err != nil {
		return nil, err
	}
	before, err := runLockvet(e.lockvet, dir)
	if err != nil {
		return nil, err
	}
	known := func(f finding) bool { return slices.ContainsFunc(before, f.same) }

	urn := newUrn(prog, rand.New(rand.NewPCG(e.seed, 0)))
	r := &result{}
	for round := 1; round <= e.rounds; round++ {
		mutants := urn.draw(e.each)
		if len(mutants) == 0 {
			break
		}
		if err := prog.write(mutants); err != nil {
			return nil, err
		}
		after, err := runLockvet(e.lockvet, dir)
		if err != nil {
			return nil, fmt.Errorf("round %d: %w", round, err)
		}
		r.score(round, mutants, slices.DeleteFunc(after, known))
	}
	return r, nil
}
